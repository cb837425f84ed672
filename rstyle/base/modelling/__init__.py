"""What a model's formula is written with: bases, contrasts, survival times, and the rules for missing rows."""
