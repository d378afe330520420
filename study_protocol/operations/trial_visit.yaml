# Model-written fiction: what the client says when `check` tries an arm.
en:
  - I've been sleeping badly since my team was reorganized. I lie awake going over everything that I said in meetings.
  - Last week my manager corrected one slide, and I thought, that's it, everyone can see that I'm no good at this.
  - I suppose I could ask her what she thinks. I keep putting it off, though, and I've stopped seeing my friends too.
zh:
  - 自从部门调整以后，我就一直睡不好，躺在床上反复回想自己开会时说过的每一句话。
  - 上周经理改了我的一页幻灯片，我当时就想：完了，所有人都看出来我不行了。
  - 也许我可以问问她的看法，可我总是一拖再拖，现在连朋友也不怎么见了。
