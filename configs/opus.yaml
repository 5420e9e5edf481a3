# A general model from the public corpora of OPUS, for someone with a GPU. Neither the downloads
# nor the training have been run. `kovi sources` shows each corpus's size and licence: most state
# none, so check that your use is allowed before you publish a model.
#
#   kovi prepare configs/opus.yaml     # downloads about 24 million pairs, once
#   kovi train configs/opus.yaml       # needs only the prepared folder, so it can run elsewhere
#   kovi eval configs/opus.yaml

output: ../runs/opus

corpus:
  train:
    # Of near-duplicates the first is kept, so the cleanest sources come first.
    - {opus: TED2020, weight: 3}
    - {opus: WikiMatrix, weight: 2}
    - {opus: CCMatrix}
    - {opus: MultiCCAligned, weight: 0.5}   # the noisiest
    - {opus: OpenSubtitles, weight: 0.25}   # or its short lines would be 3 pairs in 4
    # Left out: QED is for research only and shares talks with TED2020; bible-uedin is archaic.
  # Without `dev` and `test`, pairs are held out of the sources above. A score that can be
  # compared with published ones needs a public test set, such as FLORES-200:
  # test: {ko: flores200/devtest/kor_Hang.devtest, vi: flores200/devtest/vie_Latn.devtest}

variants: [morp-wsd-pos]

# The model and schedule of large.yaml, with more steps.
subwords:
  vocab_size: 24000
  alpha: 0.5

model:
  width: 512
  encoder_layers: 8
  decoder_layers: 3
  heads: 8
  feed_forward: 2048
  min_sense_count: 20

training:
  steps: 100000
  batch_tokens: 16000
  accumulate: 2
  learning_rate: 0.001
  warmup_steps: 1000
  validate_every: 2000
  checkpoint_minutes: 10
