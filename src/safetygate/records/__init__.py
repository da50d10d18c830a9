"""The frozen values that the packages hand to each other. The stored formats and the JSON Schema come from them."""
