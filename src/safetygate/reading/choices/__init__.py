"""Reading which option, label or rating a reply gives."""
