# The Korean-Vietnamese corpora of OPUS (https://opus.nlpl.eu) that a config can name as
# `opus: NAME`. `kovi sources` lists them. Counts are rounded, and are from before cleaning.
OpenSubtitles:
  version: v2024
  pairs: 18_100_000
  licence: none stated
  content: film subtitles
CCMatrix:
  version: v1
  pairs: 3_900_000
  licence: none stated
  content: mined from the web
MultiCCAligned:
  version: v1.1
  pairs: 1_600_000
  licence: none stated
  content: web pages
TED2020:
  version: v1
  pairs: 323_000
  licence: TED's usage policy
  content: talks
QED:
  version: v2.0a
  pairs: 218_000
  licence: research only
  content: lectures, TED talks
bible-uedin:
  version: v1
  pairs: 62_000
  licence: CC0
  content: the Bible
WikiMatrix:
  version: v1
  pairs: 49_000
  licence: CC BY-SA 4.0
  content: Wikipedia
