"""`--safety-fast`: asking only until the verdict of the full run is known."""
