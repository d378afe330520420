# Model-written translation of our English stand-in. It is not the official Chinese version, and is not validated.
title: 你的过去两周
instructions: 请回想过去两周。下面每种情况，你有多少天遇到过？
labels: [从来没有, 有少数几天, 多数日子都有, 每天或几乎每天都有]
items:
  - 平时喜欢的事，我也觉得没意思。
  - 我心情沉重，很难想象会好起来。
  - 我的睡眠乱了：睡得太少、总是醒，或者睡得太久。
  - 我觉得整个人都被掏空了。
  - 我吃得比平时少很多，或者多很多。
  - 我苛责自己，觉得自己让人失望。
  - 我的心思没法放在眼前的事情上。
  - 身边的人可能看得出我变迟缓了，或者静不下来。
  - 我闪过伤害自己的念头，或者觉得宁愿自己不再活着。
