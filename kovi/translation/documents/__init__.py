"""The file formats that can be translated. Each gives its texts, then takes their translations."""
