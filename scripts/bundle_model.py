"""Make a trained model the bundled one of its direction: scripts/bundle_model.py MODEL_FOLDER"""

import sys
from pathlib import Path

from kovi.files import BUNDLED_MODELS
from kovi.translation.folder import ModelFolder

if __name__ == "__main__":
    model = ModelFolder.open(Path(sys.argv[1]))
    model.copy_compactly(BUNDLED_MODELS / model.system.direction)
