"""Raw text into words and sentences, with offsets into the untouched text."""
