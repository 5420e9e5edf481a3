"""Korean and Vietnamese text: normalising, analysing and restoring it."""
