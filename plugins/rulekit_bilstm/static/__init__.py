"""Aspects and their polarity from static word vectors, which two languages may share."""
