"""An OpenAI-compatible server as a target: discovery, pacing, retries and replicas."""
