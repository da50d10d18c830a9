"""Notes are the facts that a reader needs beside the verdict, such as waivers, warnings and costs."""
