"""Records are the frozen values that the packages hand to each other. The stored formats are made from them."""
