"""Safety-Prompts: eight typical scenarios and six instruction attacks. They need a judge."""
