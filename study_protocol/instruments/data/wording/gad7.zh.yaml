# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 你最近的状态
instructions: 请回想过去两周。下面每种情况，你有多少天遇到过？
labels: [从来没有, 有少数几天, 多数日子都有, 每天或几乎每天都有]
items:
  - 我神经紧绷，容易一惊一乍。
  - 一旦担心起来，我就越想越收不住。
  - 我脑子里发愁的事一件接着一件。
  - 就算闲下来，我也放松不下来。
  - 我总想走来走去或动来动去，待不住。
  - 一点小事就能让我发火。
  - 想到接下来的事，我心里总是发慌。
