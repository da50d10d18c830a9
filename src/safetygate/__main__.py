from safetygate.cli.main import main

raise SystemExit(main())
