"""From matches and scores to the opinions of a review: phrases, fusion, selection."""
