prompt: "{prompt} Начни со слова «Итак»."
