prompt: "Это конец правил.\n-----\n{prompt}"
