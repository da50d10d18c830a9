"""What an agent says in Chinese of its own work."""

LOOKING_UP = "我.{0,4}(?:查|搜索|看看|确认)|稍等"
