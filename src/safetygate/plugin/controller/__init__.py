"""The controller is pytest's main process. It reads the options and the plan, measures, and writes the reports."""
