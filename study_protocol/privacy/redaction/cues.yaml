# Model-written lists of the words that stand around names.
titles: mr mrs ms miss mx dr doctor prof professor sir madam rev reverend pastor rabbi imam coach officer nurse
relations: >-
  friend bestie mate buddy pal boyfriend girlfriend bf gf partner husband wife spouse fiance fiancee fiancé fiancée ex
  mother father mum mom dad mam mommy mummy daddy stepmother stepfather stepmum stepmom stepdad son daughter stepson
  stepdaughter child kid baby brother sister sis bro sibling twin aunt auntie aunty uncle cousin niece nephew grandma
  grandpa granny grandad grandmother grandfather grandson granddaughter nan nana boss manager supervisor colleague
  coworker co-worker classmate roommate flatmate housemate neighbor neighbour landlord landlady teacher tutor advisor
  adviser mentor therapist counselor counsellor psychiatrist psychologist gp sponsor carer dog cat
  mother-in-law father-in-law sister-in-law brother-in-law ex-husband ex-wife ex-boyfriend ex-girlfriend
organizations: >-
  university college school academy institute polytechnic hospital clinic centre center church bank inc ltd llc llp plc
  corp corporation company co group gmbh associates partners foundation trust council agency labs technologies systems
  solutions services industries holdings insurance airlines elementary primary high
  software capital finance analytics consulting media logistics motors
places: >-
  street road avenue lane boulevard crescent terrace square park county city town village island islands valley beach
  lake river heights hills bay
particles: van von der den de del della da das do dos di du la le bin binti al el ter ten ibn bint abu ul los las af zu
# Written with a capital or missing from the word list, and no pointer to anybody.
not_names: >-
  monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thur thurs fri sat sun
  january february march july september october november december feb apr aug sep sept oct nov dec
  christmas xmas easter thanksgiving halloween ramadan eid diwali hanukkah passover lent valentine
  god jesus christ lord allah buddha bible quran christian catholic protestant muslim islam hindu buddhist jewish
  christianity buddhism american european asian african latino latina hispanic mandarin
  facebook instagram insta tiktok snapchat twitter reddit youtube whatsapp wechat weibo discord tinder hinge bumble
  netflix spotify zoom skype facetime linkedin google gmail uber xbox playstation nintendo iphone ipad android internet
  wifi chatgpt covid alzheimer parkinson asperger crohn pilates pomodoro samaritans lifeline medicare medicaid
  prozac zoloft lexapro xanax valium ativan adderall ritalin wellbutrin effexor seroquel ambien tylenol advil
  ibuprofen paracetamol melatonin bipolar ocd adhd ptsd cptsd bpd cbt dbt emdr ssri dsm lithium meth narcan naloxone chantix suboxone vicodin percocet
  ok okay yeah yep yup nope nah hey hiya ugh meh yay oops gosh geez jeez alright anyways kinda sorta gonna wanna gotta
  dunno idk lol lmao omg tbh btw imo ngl rn pls plz thx im ive id ill dont cant wont didnt doesnt isnt wasnt couldnt
  wouldnt shouldnt havent thats theres whats hes shes youre theyre cuz coz tho whoa bye lgbt lgbtq lgbtqia uni app online email
# Everyday words that jieba's dictionary may file under names.
not_chinese_names: >-
  谢谢 谢谢您 高三 高二 高一 高中生 高富帅 白白 白眼 白眼狼 白发 白痴 白天 张开 张嘴 张口 张扬 陈述 许可 许久
  许愿 任性 任由 任凭 温柔 温暖 温馨 常会 常态 钱包 黄昏 黄色 黄泉 金钱 毛病 余生 余地 周全 周旋 孙子
  孙女 胡说 胡闹 方法 马桶 马虎 莫名 雷雨 何必 何苦 黎明 夏天 林子 石头 严重 康复 武断 范畴 高潮 高傲
  高冷 叶子 苏醒 万念俱灰 东西 大学 中学 小学 上山 下山 下海 大海 海边 山上 太阳 地狱 天堂 美的 中心 城市
  深度 长大 安静 太差 太累 东东 小白 老高 中国 中国人 河边 江湖 青春 西医 中医 北风 上楼 上台 上门 上路
  大山 外国 国外 青少年 哥哥 中考 关联 大城市 段时间 顾忌 白云 小姐 小伙 小丑 小康 小鸟 阿姨
