# The models that come with kovi. kovi/assets/models/README.md describes the files in `data/`, which
# is a folder at the checkout's root, and gives the scores. It needs the extra `semantic`.
#
#   kovi run configs/bundled.yaml --set directions=ko-vi
#   python scripts/bundle_model.py runs/bundled/models/morp-wsd-pos.ko-vi
#
#   kovi backtranslate data/krdict/entries.jsonl.gz --lines 100000 -o runs/bundled/examples.tsv
#   kovi run configs/bundled.yaml --set directions=vi-ko --set output=runs/bundled-vi-ko \
#       --set training.epochs=5.5 --set training.minutes=null --set decoding.length_penalty=1.3
#   python scripts/bundle_model.py runs/bundled-vi-ko/models/morp-wsd-pos.vi-ko

data: ..
output: ../runs/bundled

corpus:
  train:
    - {path: corpus/starter, weight: 2}
    - {path: corpus/general, weight: 2}
    - {path: corpus/extra, weight: 2, direction: vi-ko}
    - {path: data/krdict/train.tsv}
    - {path: data/krdict/entries.jsonl.gz, part: headwords, weight: 0.5}
    - {path: data/open/tatoeba.tsv, weight: 2}
    - {path: data/open/udhr.tsv, weight: 2}
    - {path: data/open/machine_everyday.tsv}
    - {path: data/open/cocoa.tsv, weight: 0.5}
    - {path: data/open/chromium.tsv, weight: 0.3}
    - {path: data/open/technical_docs.tsv, weight: 0.5}
    - {path: data/open/phet.tsv, weight: 0.5}
    - {path: data/open/mozilla.tsv, weight: 0.15}
    - {path: data/open/massive.tsv, weight: 0.1}
    - {path: runs/bundled/examples.tsv, direction: vi-ko}
  dev: data/krdict/dev.tsv
  test: data/krdict/test.tsv
  # No pair that resembles one of these is trained on.
  other_tests:
    talpco: data/test/talpco.tsv
    flores: data/test/flores200_devtest.tsv
    krdict-dev: data/krdict/dev.tsv
    starter-dev: corpus/starter/home.tsv
    flores-dev: data/test/flores200_dev.tsv

variants: [morp-wsd-pos]

subwords:
  vocab_size: 8000
  alpha: 0.3

model:
  width: 256
  encoder_layers: 4
  decoder_layers: 2
  feed_forward: 768
  embeddings_from: sentence-transformers/LaBSE

training:
  epochs: 8.5
  minutes: 63
  batch_tokens: 3000
  learning_rate: 0.004
  warmup_steps: 100
  weight_decay: 0.08

decoding:
  beam_size: 4
  length_penalty: 1.8
