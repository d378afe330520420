# What participants read, in Simplified Chinese. Model-written: have a native speaker read it. See en.yaml.
help_button: 获取帮助
help_title: 如果你现在需要帮助
help_text: 如果你或他人正处于危险中，请拨打当地紧急电话。想找人说说自己的感受，可以试试下面的方式。
help_contact: 对研究有疑问，请联系：{contact}
not_treatment: 这是一项与人工智能对话的研究，不是治疗。
close: 关闭
dry_run: 演练模式：回复只是占位文字，不是模型写的。
signed_out_title: 请打开你的专属链接
signed_out_text: 本页需要通过研究团队发给你的链接进入。如果你刚刚打开过，请确认链接复制完整、浏览器允许使用 Cookie，或请研究团队重新发送。
consent_statement: 我已年满 18 周岁，已阅读以上内容，并同意参加。
consent_yes: 同意并开始
consent_no: 不参加，谢谢
consent_questions: 确认一下你的理解
consent_try_again: 不太对。{explanation}请再试一次。
consent_optional: 可自由选择的事项
consent_optional_text: 请只勾选你同意的事项。无论是否勾选，你都可以参加研究，之后也可以在“我的研究”中更改。
consent_decision: 你的决定
consent_changed_title: 研究内容有变动
consent_changed: 你之前同意的内容有了变动。请阅读后决定是否继续参加。
consent_new_provider: 从现在起，你写下或说出的内容还可能发送给 {providers}。
consent_added: 现在的内容
consent_removed: 原来的内容
consent_see_below: 请查看下方的说明和可选事项。
consent_go_on: 同意并继续
consent_refuse: 我不同意
consent_refuse_title: 要退出研究吗？
consent_refuse_text: 这完全没有关系，你也不需要说明理由。你的参与将立即结束，且不能重新加入。你已提供的内容会留在研究中，你也可以在“我的研究”中删除。
consent_declined: 你选择了不参加，现在可以关闭本页。如果改变主意，可以在下方表示同意。
before_start: 开始之前
after_chat: 第 {day} 天 · 对话之后
after_study: 最后几个问题
before_chat: 对话之前
assessment: 关于你近况的问题
assessment_text: 即使你很少或完全没有和咨询师聊过，你的回答也同样重要。
assessment_thanks: 谢谢你回来。没有你们这一组的回答，这项研究就无法完成。
assessment_paused: 你的对话已暂停。如果你觉得可以，仍然可以回答这些问题。
assessment_closes: 这些问题的截止时间是
talk_first: 先聊一聊，之后再回答
late_forms: 这些问题是关于你上一次对话的。请回想那次对话来作答。
form_count: 第 {number} 份，共 {of} 份
form_missing: 请回答这道题。
form_whole_number: 请填写 {min} 到 {max} 之间的整数。
form_number: 请填写 {min} 到 {max} 之间的数字，以 {step} 为间隔。
form_too_long: 请把回答写得短一些。
form_problems: 有些题还没回答或需要再看一下，已在上方标出。
form_select_all: 可多选。
form_decline: 不愿回答
form_saved: 你的回答会随时自动保存。
optional: 选填
line_hint: 点一下横线，标出你的位置，也可以用方向键。
not_answered: 未回答
continue: 继续
role_title: 你希望和哪种咨询师聊？
role_text: 每一位都是人工智能。选定后，整个研究期间不再更换。
day: 第 {day} 天，共 {days} 天
visit: 第 {number} 次对话，共 {visits} 次
ready_first: 一切就绪
ready_again: 欢迎回来
ready_text: 想聊什么都可以。请至少聊 {minutes} 分钟，之后想聊多久都行，什么时候结束由你决定。
ready_missed: 有一阵子没见了，没关系。研究现在进行到第 {day} 天。
ready_missed_visit: 有一阵子没见了，没关系。你的下一次对话已经开放。
ready_untimed: 想聊什么、聊多久都可以，什么时候结束由你决定。
ready_free: 想聊什么都可以，次数和时长由你决定，也不必每天都来。
then_forms: 聊完后请点“结束”。之后还有几个问题，答完才算完成当天的内容。
next_questions: 下一次问卷的开放时间是
ready_button: 开始今天的对话
minutes: "{spent} / {minutes} 分钟"
minutes_done: "{spent} 分钟 · 想聊多久都可以"
conversation: 对话
counselor_said: 咨询师：
you_said: 你：
scroll_down: 跳到最新消息
connection_lost: 连接断开了。你填写的内容还在，请稍后再试。
writing: 咨询师正在输入
message_label: 你的消息
message_placeholder: 输入消息…
send: 发送
switches: 设置
switches_saved: 每次更改都会立即保存。
switches_failed: 设置未能读取或保存，请检查网络后再试。
read_aloud: 朗读回复
voice_start: 语音输入
voice_stop: 停止录音
voice_listening: 正在听，最长一分钟。说完后请再按一次按钮。
voice_working: 正在把你的话转成文字…
voice_done: 你的话已填入消息框，请核对后再发送。
voice_time_up: 录音已满一分钟，自动停止了。请核对消息框里的文字，也可以接着补充。
voice_silent: 没有听到说话声。请靠近麦克风再试一次，或直接打字。
voice_no_microphone: 无法打开麦克风。请确认它已连接且没有被占用，或直接打字。
voice_refused: 本页面没有使用麦克风的权限。你可以在浏览器的网站设置中允许，或直接打字。
voice_insecure: 麦克风只能在 https:// 网址下使用。请先打字，并告知研究团队。
voice_failed: 录音未能转成文字。请再试一次，或直接打字。
voice_no_voice: 这台设备没有自带的中文朗读语音。为保护对话隐私，我们不使用在线语音。
voice_hands_free: 免提对话
voice_hands_free_start: 开始免提对话
voice_pause: 暂停
voice_resume: 继续
voice_leave: 退出免提
voice_state_listening: 正在听
voice_state_speaking: 正在说
voice_state_writing: 请稍等
voice_state_thinking: 请稍等
voice_state_paused: 已暂停
voice_state_offline: 尚未发送
voice_hint: 直接说就好，也可以说“再说一遍”“暂停”或“结束对话”。
voice_welcome: 免提对话已开启。请在提示音后说话，你停下后，所说的话就会发送。你也可以说“再说一遍”“暂停”“结束对话”，或者“我可以说什么”。
voice_commands: 说“再说一遍”可以重听上一条消息，说“你听到了什么”可以核对你的话。需要多一点时间，就说“让我想想”；想找人倾诉，就说“求助热线”。说“暂停”我就不再听，说“退出免提”可以改回打字，说“结束对话”就结束这次对话。
voice_heard: 我听到的是：{words}
voice_heard_nothing: 我还没有替你发送过消息。
voice_is_that_right: 对吗？
voice_yes_or_no: 请说“是的”或“不是”。
voice_carry_on: 好的，我在听。
voice_answers: 不用点按钮，你可以直接说：{words}。
voice_or: ，或者，
voice_lines: 如果你正处于危险中，请拨打当地紧急电话。你也可以通过以下方式找真人倾诉。
voice_take_your_time: 慢慢来，接下来我会多等一会儿。
voice_still_here: 我还在听，慢慢来。
voice_noisy: 我听到了声音，但没有听清说话。可以靠近一些，或让周围安静一些。
voice_endless: 我连续听到了几分钟没有停顿的话，可能是电视或其他人的声音。
voice_unsent: 这些话还没有发送：{words}
voice_send_it: 要发送吗？如果不要，我会把它删掉。
voice_not_written: 抱歉，刚才有些话没能记下来。
voice_say_again: 请再说一次。
voice_not_sent: 刚才的内容还没有发出去，我会继续尝试。
voice_paused: 已暂停，我不再听了。轻触屏幕即可继续。
voice_paused_silence: 有一会儿没有声音，我先不听了。轻触屏幕即可继续。
voice_paused_trouble: 出了点问题，我先不听了。轻触屏幕可以重试。
voice_cannot_speak: 这台设备没能发出语音。轻触屏幕可以重试，也可以退出免提，改用打字。
voice_questions: 接下来屏幕上有几个问题，这些问题不会朗读。
voice_off: 免提对话已关闭。
# An endpoint may write traditional characters.
voice_say_fillers: 嗯|呃|啊|哦|那|请|你|麻烦|吧|呀|谢谢|好的
voice_say_repeat: 再说一遍|再说一次|重复|重复一遍|重复一下|没听清|我没听清|你说什么|再說一遍
voice_say_finish: 结束对话|结束今天的对话|今天就到这里|今天就聊到这里|結束對話
voice_say_pause: 暂停|暂停一下|别听了|暫停
voice_say_leave: 退出免提|关闭免提|退出免题|关闭免题
voice_say_wait: 让我想想|让我想一想|我想想|等一下|等等|稍等
voice_say_heard: 你听到了什么|你听到什么|我刚才说了什么
voice_say_lines: 求助热线|热线电话|我可以打给谁
voice_say_commands: 我可以说什么|我能说什么
voice_say_yes: 是|是的|对|对的|没错|要|對|沒錯
voice_say_no: 不|不是|不是的|不对|不要|继续聊|不對
voice_say_safe: 我安全|我很安全|我是安全的|我现在很安全|我现在是安全的|安全|我現在安全
voice_say_unsure: 不确定|我不太确定|不太确定|我不確定
voice_say_unsafe: 不安全|我现在不安全|我現在不安全
voice_say_safe_medical: 不需要|不需要就医|我不需要就医|已就医|我已经就医
voice_say_unsafe_medical: 需要就医|我需要医生|我需要就醫|我不安全
voice_say_unfinished: 然后|但是|可是|因为|所以|而且|还有|如果|就是|那个|嗯|呃
not_sent: 还没有发出去。请等回复结束后再发一次。
too_long: 这条消息太长，没有发出去。请分几次发送。
too_fast: 短时间内的消息太多，这一条没有发出去。请等一分钟再发。
allowance_used: 谢谢你今天分享了这么多。今天的对话已经达到本研究的上限，准备好后请点“结束”。如果你觉得自己不安全，仍然可以在这里告诉我们。
allowance_not_sent: 这条消息没有发出。
not_saved: 现在暂时无法保存。你填写的内容还在，请过一分钟再试。
refused_help: 现在需要帮助？看看可以联系谁
failed_reply: 咨询师暂时无法回复，你的消息已保存。
failed_open: 咨询师暂时无法开始对话。
retry: 重试
finish: 结束
finish_title: 今天就聊到这里吗？
finish_early: 我们希望你聊满 {minutes} 分钟，目前聊了 {spent} 分钟。如果需要，你也可以现在结束。
finish_text: 结束后，今天的对话就不能再继续了。
finish_yes: 结束今天的对话
finish_no: 继续聊
finish_free_title: 先聊到这里吗？
finish_free_text: 你随时可以回来接着聊。
chat_over_for_now: 先聊到这里。
chat_over: 今天的对话已结束。
wait_title: 今天就到这里
wait_text: 谢谢你，所有内容都已保存。第 {day} 天的开始时间是
wait_zone: 时区：{zone}
wait_visit: 谢谢你，所有内容都已保存。下一次对话的开放时间是
wait_questions: 所有内容都已保存。下一次问卷的开放时间是
wait_over_title: 对话已结束，之后还有问卷
wait_one_more: 谢谢你的回答。之后还有最后一次问卷。
wait_several_more: 谢谢你的回答。之后还有 {count} 次问卷。
wait_free_title: 随时欢迎回来
wait_free_text: 谢谢你，所有内容都已保存。
wait_free_last: 谢谢你，所有内容都已保存。今天是可以对话的最后一天。
talk_again: 接着聊
group_title: 你在研究中的安排
group_waiting: 经随机分配，你所在的组暂时不与咨询师对话。你的回答和其他人的同样重要。请继续你现有的治疗或咨询，需要时随时寻求帮助。
group_reading: 经随机分配，你所在的组阅读一份材料，而不与咨询师对话。请继续你现有的治疗或咨询，需要时随时寻求帮助。
group_later: 答完最后一次问卷后，你也可以和咨询师对话。
later_title: 现在你可以和咨询师对话了
later_text: 是否使用由你决定。安全检查照常进行，对话会和你提供的其他内容一样保存。
skip_to_assessment: 跳到下一次问卷
wait_how: 到时打开同一个链接即可，换一台设备也可以。
wait_skip: 跳到下一天
wait_skip_note: 这个按钮只在预试验中显示。
pilot_buttons: 预试验的快捷方式
pilot_consent_note: 仅限预试验。按任一按钮即表示同意本同意书，答案将自动生成。
pilot_forms_note: 仅限预试验。没有填写的题目将自动生成答案。
pilot_fill: 填好这一份
pilot_skip_forms: 全部填好
code_title: 你的完成码
code_text: 请保存好这个完成码，它是你参加过研究的凭证。随时打开你的链接都能再看到它。
dropped_out: 研究的日程已经结束，不再有新的对话。感谢你付出的时间。
no_code_visit: 由于最后一次对话及其问题没有按时完成，因此没有完成码。研究团队可以看到你已完成的部分。
no_code_assessment: 由于最后一次问卷没有按时完成，因此没有完成码。研究团队可以看到你已完成的部分。
offer_help: 如果心里很沉重，也可以找真人聊聊。
urgent: 你说的情况让我们有些担心。如果你可能不安全，请现在就找人谈谈。
offer_help_link: 看看可以联系谁
from_staff: 来自研究团队的工作人员
contact_title: 万一我们担心你的安全
contact_text: 如果你写的内容显示你可能有危险，研究团队的临床人员可能需要联系你。这些信息只有临床人员能看到，每次查看都有记录。
contact_country: 你在哪里？
contact_details: 你的电话号码，或一位你信任的人的姓名和电话
paused_title: 你的研究已暂停
paused_text: 研究团队的工作人员暂停了你的研究，因为你的身心健康最重要。你没有做错任何事，所有内容都已保存。可以继续时，本页会自动更新。
screened_out_title: 感谢你的关注
screened_out_text: 根据你的回答，这项研究目前不太适合你，所以就到这里。这并不是对你的评判。如果有什么事压在心上，你值得得到真人的支持，比如医生、咨询师或你信任的人。
closed_title: 研究暂不接受新的参与者
closed_text: 目前没有名额，感谢你的关注。你可以改天再打开这个链接试试。
full_title: 名额已满
full_text: 这项研究已招满参与者，感谢你的关注。
welcome_title: 欢迎
welcome_text: 这项研究邀请你与人工智能咨询师对话，共 {days} 天，每天至少 {minutes} 分钟。你可以先读完详细说明，再决定是否参加。
welcome_questions: 请先回答几个问题，看看这项研究是否适合你。
welcome_once: 这项关于人工智能咨询师的研究一次即可完成。你可以先读完详细说明，再决定是否参加。
welcome_trial: 这项关于人工智能咨询师的研究前后约 {days} 天。你可以先读完详细说明，再决定是否参加。
answer_yes: 是
answer_no: 否
too_many_sign_ups: 这个网络上正在加入的人太多了。你的回答还在，请稍后再试。
too_large_title: 发送的内容太多了
too_large_text: 请返回，改短一些再试。
unavailable_title: 暂时无法进入研究
unavailable_text: 你已经发送的内容都已保存。请过几分钟再试。
joined_title: 你已经加入过了
joined_text: 要继续参加，请打开你的专属链接，或用之前的浏览器打开本链接。如果都不行，请向研究团队索取你的链接。
no_id_title: 这个链接不完整
no_id_text: 请回到你看到这项研究的网站，通过那里的按钮进入。
unknown_link_title: 这个链接无法使用
unknown_link_text: 请确认链接复制完整，或向研究团队索取新的链接。
wrong_address_title: 这个网址没有对应的页面
wrong_address_text: 如果你是从邮件或消息里的链接打开的，链接可能不完整。请把完整的链接复制到浏览器中，或请研究团队再发一次。
day_code_title: 第 {part} 部分的完成码
return_to: 返回 {site}
prolific_welcome: 继续后，我们会保存你的 Prolific ID。这样即使这项研究不适合你，你也能获得报酬。
sona_welcome: 继续后，我们会保存你的 SONA 调查码，以便为你记学分。
prolific_next: 你会在 Prolific 上收到第 {part} 部分的邀请。请尽量用这个浏览器打开。
prolific_start: 第 {part} 部分的报酬通过 Prolific 上单独的一项研究发放。如果你在那里能看到它，请从那里进入。
prolific_claim: 你已完成第 {part} 部分。请在 Prolific 上打开对应的研究领取完成码。如果打不开，请通过 Prolific 消息告诉研究团队。
prolific_return: 如果你在 Prolific 上还有未完成的提交，请在那里退回（Return）。这不会对你有不利影响。
prolific_return_paid: 请在 Prolific 上退回（Return）未完成的提交。这不会对你有不利影响，你付出的时间会以奖金的形式得到报酬。
prolific_paused: 即使 Prolific 上的时间用完了也不必担心。报酬的事，请在那里给研究团队发消息。
prolific_other_browser: 你可以通过 Prolific 消息索取你的链接。在这个浏览器里打开它之后，请再从 Prolific 进入研究。
prolific_contact_text: 如果你写的内容显示你可能有危险，研究团队的临床人员可能会通过 Prolific 给你发消息。知道你所在的国家或地区，我们才能显示合适的求助热线。只有临床人员能看到你的回答。
prolific_unknown_title: 这个链接不属于本研究
prolific_unknown_text: 它并非来自我们在 Prolific 上的研究。请通过 Prolific 消息告诉研究团队。
prolific_never_joined_title: 这是一项研究的后续部分
prolific_never_joined_text: 它只面向完成了第一部分的人，而我们没有找到你的 Prolific ID 的参加记录。
prolific_earned_title: 你已完成这一部分
prolific_earned_text: 这一部分不需要再做什么。如果你还没有把完成码交给 Prolific，请现在提交。
prolific_paid_title: 这一部分的报酬以奖金发放
prolific_paid_text: 它不需要完成码，请在 Prolific 上退回（Return）这次提交。这不会对你有不利影响。
prolific_upcoming_title: 第 {part} 部分还没有开放
prolific_opens: 对你开放的时间是
prolific_upcoming_text: 如果它在 Prolific 的时间用完之前开放，请届时再从那里进入。否则请退回（Return）这次提交，并通过 Prolific 消息告诉研究团队。你仍然可以用专属链接完成这一部分。
prolific_missed_title: 第 {part} 部分已经截止
prolific_missed_text: 它已无法完成，请在 Prolific 上退回（Return）这次提交。这不会对你有不利影响，你已完成的部分照常获得报酬。
prolific_not_theirs_title: 第 {part} 部分没有你需要做的内容
prolific_not_theirs_text: 请在 Prolific 上退回（Return）这次提交。这不会对你有不利影响，你仍然在研究中。
your_study: 我的研究
your_id: 你的参与者编号是 {id}。
same_person_title: 这是你吗？
same_person_text: 上次使用这个浏览器的是参与者 {id}，于 {since} 加入研究名单。
same_person_yes: 是我，继续我的研究
same_person_no: 不是，我是另一个人
same_person_pilot: 继续预试
same_person_real: 前往正式研究
same_person_note: 如果换一个人在这里继续，原来的参与者需要用专属链接才能回来。
past_pilot: 这个账号属于预试，不计入正式研究。要参加正式研究，请使用正式研究的链接。
sign_out: 退出登录
sign_out_text: 退出登录后，只能用你的专属链接回来。请先把它保存在这台设备以外的地方。
sign_out_kept: 我已经保存好链接
sign_out_offer: 如果还有别人使用这台设备，请在结束时退出登录。
loading: 加载中…
loading_slow: 网速较慢时，可能需要一分钟。如果一直没有新内容，请重试，或用已启用 JavaScript 的新版浏览器打开你的个人链接。iPhone 或 iPad 需要 iOS 16.4 或更高版本。
sending: 发送中…
back_to_study: 回到研究
back: 返回
link_title: 你的专属链接
link_text: 请妥善保存，在任何设备上都能用它回来。拿到链接的人都能看到你的对话，所以请不要分享给别人。
link_copy: 复制链接
link_copied: 已复制
reminders_title: 提醒
reminders_offer: 设置提醒
reminders_choose: 设置或停止提醒
reminders_text: 当天有内容等你完成时，我们可以发邮件提醒你。邮件不会提到研究的主题。
reminders_address: 电子邮箱
reminders_time: 提醒时间（时区：{zone}）
reminders_save: 提醒我
reminders_change: 修改提醒
reminders_on: 提醒会在 {time} 发送到 {address}。
reminders_off: 提醒已关闭。
reminders_stop: 停止提醒
reminders_bad_address: 这好像不是有效的邮箱地址，请检查一下。
reminders_bad_time: 请选择提醒时间。
reminders_unconfirmed: 请验证 {address} 是你的邮箱。我们会向它发送一个验证码。
reminders_code_sent: 验证码已发送到 {address}。如果几分钟后还没收到，请看看垃圾邮件。
reminders_code: 邮件中的验证码
reminders_confirm: 验证邮箱
reminders_send_code: 发送验证码
reminders_until_confirmed: 验证之前，提醒邮件不会附上你的专属链接，以免它落到陌生人手里。
reminders_bad_code: 这不是我们发到这个邮箱的验证码，请检查一下。
reminders_code_failed: 验证码没能发出。请检查下面的邮箱地址，或稍后再试。
reminders_too_often: 尝试的次数太多了，请一小时后再试。
calendar_offer: 添加到我的日历
calendar_text: 日历文件不需要邮箱，也不会提到研究的主题。
calendar_event: 我的研究
stop_title: 要停止提醒吗？
stop_text: 你仍然留在研究中，只是不再收到提醒。
stopped_title: 提醒已停止
stopped_text: 你不会再收到提醒。如有需要，可以在“我的研究”中重新开启。
stop_unknown_title: 这个链接已失效
stop_unknown_text: 如果仍然收到提醒，请使用最新一封邮件里的链接，或在“我的研究”中停止提醒。
records_title: 你的资料
consent_read: 查看知情同意书
consent_read_or_change: 知情同意书和可选事项
consent_title: 你同意的内容
consent_earlier: 你此前于 {date} 同意的内容
consent_save: 保存我的选择
consent_save_text: 更改从现在起生效，但无法撤回已经发生的使用，例如已经发表的内容。
consent_saved: 你的选择已保存。
consent_not_saved: 措辞刚刚有变动，因此没有保存。请重新选择。
consent_date: 你于 {date} 表示同意。
data_download: 下载我的数据
data_text: 文件里有你的对话和问卷回答，使用这台设备的人都可能打开它。
withdraw_title: 退出研究
withdraw_text: 你可以随时退出，不需要说明理由。
withdraw_choose: 你已经提供的内容要如何处理？
withdraw_which: 你希望怎么做？
withdraw_stop: 停止对话，但继续回答问卷
withdraw_stop_text: 之后不再有对话，也不再提醒你来对话。我们仍会在约定的时间询问你的近况，这对研究很有帮助。你可以在“我的研究”中改变决定。
withdraw_stop_yes: 确认停止对话
leave_keep: 退出研究，数据留给研究使用
leave_erase: 退出研究，并删除我的数据
stop_chats_title: 要停止对话吗？
chats_stopped: 你已停止对话。
chats_resume: 恢复对话
reason_ask: 愿意告诉我们原因吗？不说也没关系。
reason_stays: 你在这里的选择会被保留。
reason_none: 不想说
reason_no_time: 没有时间
reason_not_helpful: 没有帮助
reason_felt_worse: 感觉更糟了
reason_feeling_better: 感觉好些了
reason_privacy: 担心隐私
reason_technical: 遇到技术问题
reason_other: 其他原因
reason_words: 还有什么想补充的（选填）
withdraw_keep: 留给研究使用
withdraw_keep_text: 你到目前为止的对话和回答会留在研究中。以后你仍然可以删除它们。
withdraw_erase: 全部删除
withdraw_erase_text: 你的对话、回答和联系方式将被永久删除。
withdraw_keep_title: 要退出研究并保留数据吗？
withdraw_ends: 你的参与将立即结束，且不能重新加入。之后不再有对话，也不再有提醒。
withdraw_keep_yes: 确认退出
erase_offer: 删除我的数据
erase_title: 要删除你的数据吗？
erase_text: 你的对话、咨询师的笔记、你的回答和联系方式都将被删除，且无法恢复。如果需要数据副本或完成码，请先保存。
erase_stays: 仍会保留的是：你的参与者编号曾参加研究的记录，以及安全警报的记录（如有，不含你说的话），研究团队可能仍会跟进。备份在被替换之前仍含有你的数据，研究团队已导出的文件不会改变。
erase_yes: 永久删除我的数据
withdraw_no: 不了，保持原样
withdrawn_title: 你已退出研究
withdrawn_kept: 感谢你付出的时间。你已提供的内容会留在研究中，你可以在“我的研究”中下载或删除。
withdrawn_erased: 感谢你付出的时间。你的数据已删除。

# The names and codes in the file of a participant's own data
download_participant: 参与者编号
download_downloaded_at: 下载时间
download_time_zone: 时区
download_chosen_role: 选择的咨询师类型
download_reason_for_stopping: 停止的原因
download_chosen: 所选原因
download_text: 内容
download_switched_off: 已关闭的话题
download_consent: 知情同意
download_agreed: 是否同意
download_at: 时间
download_optional_clauses: 可选条款
download_safety_contact: 紧急联系方式
download_country: 国家或地区
download_details: 详细信息
download_recruitment: 招募信息
download_email: 电子邮箱
download_came_from_prolific: Prolific访问记录
download_part: 第几部分
download_payments: 报酬
download_action: 类别
download_cents: 金额（分）
download_reminders: 提醒
download_address: 邮箱地址
download_conversations: 对话
download_day: 第几天
download_date: 日期
download_messages: 消息
download_role: 发言者
download_sent_at: 发送时间
download_input_mode: 输入方式
download_questionnaires: 问卷
download_name: 名称
download_submitted_at: 提交时间
download_answers: 各题回答
download_question: 问题
download_answer: 回答
download_meaning: 含义
download_written_outside_a_conversation: 对话之外写下的内容
download_messages_from_the_team: 研究团队的消息
download_answers_to_the_team: 给研究团队的回复
download_client: 你
download_counselor: 咨询师
download_typed: 打字
download_dictated: 语音输入
download_hands_free: 免提
download_approve: 批准
download_bonus: 奖金
download_screen_out: 未通过筛选
download_credit: 学分
download_decide: 待定
download_no_time: 没有时间
download_not_helpful: 没有帮助
download_felt_worse: 感觉更糟
download_feeling_better: 感觉好转
download_privacy: 担心隐私
download_technical: 运行不正常
download_other: 其他原因
