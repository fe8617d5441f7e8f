<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name></name>
    <message>
        <source>Choose a folder</source>
        <translation>选择文件夹</translation>
    </message>
    <message>
        <source>No spreadsheets or documents were found there.</source>
        <translation>那里没有找到表格或文档。</translation>
    </message>
    <message>
        <source>Files ready: {ready}.</source>
        <translation>{ready} 个文件已就绪。</translation>
    </message>
    <message>
        <source>Files ready: {ready}. Not read: {unread}. The reasons are under Manage, Files.</source>
        <translation>{ready} 个文件已就绪，{unread} 个未读取。原因见“管理”中的“文件”。</translation>
    </message>
    <message>
        <source>Reading files</source>
        <translation>正在读取文件</translation>
    </message>
    <message>
        <source>Improving the search. You can already ask.</source>
        <translation>正在优化搜索，现在就可以提问。</translation>
    </message>
    <message>
        <source>Backup</source>
        <translation>备份</translation>
    </message>
    <message>
        <source>Keep a copy off this PC, or set up another station like this one.</source>
        <translation>在本机之外保存一份副本，或照此配置另一台终端。</translation>
    </message>
    <message>
        <source>This station</source>
        <translation>本机</translation>
    </message>
    <message>
        <source>Make a backup</source>
        <translation>创建备份</translation>
    </message>
    <message>
        <source>History, audit log, taught words, corrections and settings.</source>
        <translation>包括历史记录、审计日志、词语、更正和设置。</translation>
    </message>
    <message>
        <source>Restore a backup</source>
        <translation>从备份恢复</translation>
    </message>
    <message>
        <source>Puts those back as they were.</source>
        <translation>把这些内容恢复到备份时的状态。</translation>
    </message>
    <message>
        <source>Other stations</source>
        <translation>其他终端</translation>
    </message>
    <message>
        <source>Export a pack</source>
        <translation>导出资料包</translation>
    </message>
    <message>
        <source>The library, already read, for a station that cannot reach the folders.</source>
        <translation>已读取好的资料库，供无法访问文件夹的终端使用。</translation>
    </message>
    <message>
        <source>Import a pack</source>
        <translation>导入资料包</translation>
    </message>
    <message>
        <source>Takes in another station&apos;s library.</source>
        <translation>导入另一台终端的资料库。</translation>
    </message>
    <message>
        <source>Apply a preset</source>
        <translation>应用预设</translation>
    </message>
    <message>
        <source>Takes settings and folders from a file.</source>
        <translation>从文件中读取设置和文件夹。</translation>
    </message>
    <message>
        <source>Passphrase</source>
        <translation>口令</translation>
    </message>
    <message>
        <source>The same again</source>
        <translation>再输入一次</translation>
    </message>
    <message>
        <source>The two do not match.</source>
        <translation>两次输入不一致。</translation>
    </message>
    <message>
        <source>With a passphrase, the file cannot be opened without it. With none, anyone can read it.</source>
        <translation>设置口令后，没有口令就无法打开此文件。留空则任何人都能读取。</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>This station&apos;s history, taught words, corrections and settings are replaced by the backup&apos;s.</source>
        <translation>本机的历史记录、词语、更正和设置将被备份中的内容替换。</translation>
    </message>
    <message>
        <source>Restore</source>
        <translation>恢复</translation>
    </message>
    <message>
        <source>Working…</source>
        <translation>正在处理…</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>The preset is applied.</source>
        <translation>预设已应用。</translation>
    </message>
    <message>
        <source>Question</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Tool</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Approval</source>
        <translation>审批</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>管理操作</translation>
    </message>
    <message>
        <source>Answered</source>
        <translation>已回答</translation>
    </message>
    <message>
        <source>Asked back</source>
        <translation>已追问</translation>
    </message>
    <message>
        <source>No answer</source>
        <translation>未能回答</translation>
    </message>
    <message>
        <source>Failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>Done</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>Approved</source>
        <translation>已批准</translation>
    </message>
    <message>
        <source>Refused</source>
        <translation>已拒绝</translation>
    </message>
    <message>
        <source>Wrong PIN</source>
        <translation>密码错误</translation>
    </message>
    <message>
        <source>Too many tries</source>
        <translation>尝试次数过多</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>The newest {count} entries that match. An export has them all.</source>
        <translation>显示符合条件的最近 {count} 条，导出的文件包含全部。</translation>
    </message>
    <message>
        <source>Audit log</source>
        <translation>审计日志</translation>
    </message>
    <message>
        <source>Search the log</source>
        <translation>搜索日志</translation>
    </message>
    <message>
        <source>Worker</source>
        <translation>员工</translation>
    </message>
    <message>
        <source>Any time</source>
        <translation>不限时间</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Nothing matches that.</source>
        <translation>没有符合条件的内容。</translation>
    </message>
    <message>
        <source>Last 24 hours</source>
        <translation>最近 24 小时</translation>
    </message>
    <message>
        <source>Last 7 days</source>
        <translation>最近 7 天</translation>
    </message>
    <message>
        <source>Last 30 days</source>
        <translation>最近 30 天</translation>
    </message>
    <message>
        <source>When</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Saved as {path}</source>
        <translation>已保存为 {path}</translation>
    </message>
    <message>
        <source>Number</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>Name or code</source>
        <translation>名称或编号</translation>
    </message>
    <message>
        <source>Date</source>
        <translation>日期</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>Withheld: it looks personal</source>
        <translation>疑似个人信息，暂不开放</translation>
    </message>
    <message>
        <source>Is {date} day first or month first?</source>
        <translation>{date} 是日在前，还是月在前？</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>How each table was read. Tap one to check or correct its columns.</source>
        <translation>每张表的读取结果。点开一张表，可核对或更正各列。</translation>
    </message>
    <message>
        <source>In use</source>
        <translation>使用中</translation>
    </message>
    <message>
        <source>Hidden sheet</source>
        <translation>隐藏的工作表</translation>
    </message>
    <message>
        <source>Not used</source>
        <translation>未使用</translation>
    </message>
    <message>
        <source>Needs a decision</source>
        <translation>需要确认</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表格</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行数</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Files</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>All tables</source>
        <translation>全部表格</translation>
    </message>
    <message>
        <source>Correct this table</source>
        <translation>更正此表</translation>
    </message>
    <message>
        <source>Some of its files disagree. Correct this table to say which one counts.</source>
        <translation>有文件的数据互相矛盾。请点“更正此表”，选择以哪个为准。</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Holds</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Unit</source>
        <translation>单位</translation>
    </message>
    <message>
        <source>Values</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Answer from this table</source>
        <translation>用此表回答问题</translation>
    </message>
    <message>
        <source>Other names for it, with commas between</source>
        <translation>别名（用逗号分隔）</translation>
    </message>
    <message>
        <source>Links</source>
        <translation>关联</translation>
    </message>
    <message>
        <source>Use {file}</source>
        <translation>以 {file} 为准</translation>
    </message>
    <message>
        <source>Its values can be added up</source>
        <translation>数值可以相加</translation>
    </message>
    <message>
        <source>Dates are written</source>
        <translation>日期写法</translation>
    </message>
    <message>
        <source>Day first</source>
        <translation>日在前</translation>
    </message>
    <message>
        <source>Month first</source>
        <translation>月在前</translation>
    </message>
    <message>
        <source>Let workers ask about it</source>
        <translation>允许员工查询此列</translation>
    </message>
    <message>
        <source>Ready</source>
        <translation>已就绪</translation>
    </message>
    <message>
        <source>Waiting</source>
        <translation>等待中</translation>
    </message>
    <message>
        <source>Out of reach</source>
        <translation>无法访问</translation>
    </message>
    <message>
        <source>Not read</source>
        <translation>未能读取</translation>
    </message>
    <message>
        <source>Skipped</source>
        <translation>已跳过</translation>
    </message>
    <message>
        <source>Add a folder</source>
        <translation>添加文件夹</translation>
    </message>
    <message>
        <source>Drop folders or files here. They are only read, and answers follow them as they change.</source>
        <translation>可把文件夹或文件拖到这里。文件只读不改；文件更新后，答案随之更新。</translation>
    </message>
    <message>
        <source>The sample plant takes no other files.</source>
        <translation>示例工厂不能添加其他文件。</translation>
    </message>
    <message>
        <source>Find a file</source>
        <translation>查找文件</translation>
    </message>
    <message>
        <source>{count} more</source>
        <translation>还有 {count} 个</translation>
    </message>
    <message>
        <source>Supervisors only</source>
        <translation>仅限主管</translation>
    </message>
    <message>
        <source>Folders</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>Folder</source>
        <translation>文件夹</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>{ready} of {total} ready</source>
        <translation>已就绪 {ready} / {total}</translation>
    </message>
    <message>
        <source>Add to the library</source>
        <translation>添加到资料库</translation>
    </message>
    <message>
        <source>Add</source>
        <translation>添加</translation>
    </message>
    <message>
        <source>It cannot be reached. Answers use its files as last seen.</source>
        <translation>暂时无法访问，答案依据最后一次读到的文件。</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Remove “{name}”?</source>
        <translation>移除“{name}”？</translation>
    </message>
    <message>
        <source>Answers stop using it. No file is deleted.</source>
        <translation>回答时将不再使用它，文件本身不会被删除。</translation>
    </message>
    <message>
        <source>Kept out of workers&apos; answers, examples and previews.</source>
        <translation>不会出现在员工的答案、示例问题和预览中。</translation>
    </message>
    <message>
        <source>Add a model</source>
        <translation>添加模型</translation>
    </message>
    <message>
        <source>Models</source>
        <translation>模型</translation>
    </message>
    <message>
        <source>They all run on this PC. Tap an installed one to use it.</source>
        <translation>所有模型都在本机运行。点一下已安装的模型即可选用。</translation>
    </message>
    <message>
        <source>Reasoning</source>
        <translation>推理</translation>
    </message>
    <message>
        <source>Searching by meaning</source>
        <translation>语义搜索</translation>
    </message>
    <message>
        <source>Ranking passages</source>
        <translation>段落排序</translation>
    </message>
    <message>
        <source>Hearing</source>
        <translation>语音识别</translation>
    </message>
    <message>
        <source>Speaking</source>
        <translation>语音播报</translation>
    </message>
    <message>
        <source>Installed</source>
        <translation>已安装</translation>
    </message>
    <message>
        <source>Not installed</source>
        <translation>未安装</translation>
    </message>
    <message>
        <source>Linehand never goes online by itself. Fetch it with the command below, or add a copy.</source>
        <translation>Linehand 不会自行联网。请用下面的命令下载，或添加已有的副本。</translation>
    </message>
    <message>
        <source>A GGUF file</source>
        <translation>GGUF 文件</translation>
    </message>
    <message>
        <source>A model&apos;s folder</source>
        <translation>模型文件夹</translation>
    </message>
    <message>
        <source>The model is added.</source>
        <translation>模型已添加。</translation>
    </message>
    <message>
        <source>Manage</source>
        <translation>管理</translation>
    </message>
    <message>
        <source>Words</source>
        <translation>词语</translation>
    </message>
    <message>
        <source>Unanswered</source>
        <translation>待处理</translation>
    </message>
    <message>
        <source>Tools</source>
        <translation>工具</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Set a PIN</source>
        <translation>设置密码</translation>
    </message>
    <message>
        <source>Ask as a supervisor</source>
        <translation>以主管身份提问</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Display</source>
        <translation>显示</translation>
    </message>
    <message>
        <source>Voice</source>
        <translation>语音</translation>
    </message>
    <message>
        <source>Station</source>
        <translation>终端</translation>
    </message>
    <message>
        <source>Calendar</source>
        <translation>日历</translation>
    </message>
    <message>
        <source>Limits</source>
        <translation>限额</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Colours</source>
        <translation>配色</translation>
    </message>
    <message>
        <source>Text size</source>
        <translation>文字大小</translation>
    </message>
    <message>
        <source>The language that workers speak</source>
        <translation>员工说的语言</translation>
    </message>
    <message>
        <source>Microphone</source>
        <translation>麦克风</translation>
    </message>
    <message>
        <source>Talk key or foot switch</source>
        <translation>说话键或脚踏开关</translation>
    </message>
    <message>
        <source>Read answers aloud</source>
        <translation>朗读答案</translation>
    </message>
    <message>
        <source>Workers can sign in by name or badge</source>
        <translation>员工可用姓名或工牌登录</translation>
    </message>
    <message>
        <source>Idle minutes before a conversation lapses</source>
        <translation>闲置多少分钟后结束对话</translation>
    </message>
    <message>
        <source>Workers can have a word&apos;s meaning remembered</source>
        <translation>员工可让系统记住词语的含义</translation>
    </message>
    <message>
        <source>Days that history is kept</source>
        <translation>历史记录保留天数</translation>
    </message>
    <message>
        <source>Wrong PINs before a wait</source>
        <translation>密码连续输错几次后需等待</translation>
    </message>
    <message>
        <source>Minutes of that wait</source>
        <translation>等待的分钟数</translation>
    </message>
    <message>
        <source>Files that make an import large</source>
        <translation>大批量导入的文件数门槛</translation>
    </message>
    <message>
        <source>Megabytes that make an import large</source>
        <translation>大批量导入的大小门槛（MB）</translation>
    </message>
    <message>
        <source>The week starts on</source>
        <translation>每周的第一天</translation>
    </message>
    <message>
        <source>Shifts</source>
        <translation>班次</translation>
    </message>
    <message>
        <source>The production day starts at</source>
        <translation>生产日的开始时间</translation>
    </message>
    <message>
        <source>The accounting month starts on day</source>
        <translation>统计月从几号开始</translation>
    </message>
    <message>
        <source>Characters in a question</source>
        <translation>问题的最大字数</translation>
    </message>
    <message>
        <source>Seconds for a question</source>
        <translation>每个问题的时限（秒）</translation>
    </message>
    <message>
        <source>Tool calls for a question</source>
        <translation>每个问题最多调用工具的次数</translation>
    </message>
    <message>
        <source>Retries of a failed call</source>
        <translation>调用失败后的重试次数</translation>
    </message>
    <message>
        <source>Tools that the model chooses among</source>
        <translation>供模型选择的工具数</translation>
    </message>
    <message>
        <source>Characters of a result that the model reads</source>
        <translation>模型读取结果的最大字数</translation>
    </message>
    <message>
        <source>Seconds for a tool call</source>
        <translation>每次工具调用的时限（秒）</translation>
    </message>
    <message>
        <source>Seconds for background work</source>
        <translation>后台任务的时限（秒）</translation>
    </message>
    <message>
        <source>Time-outs before a tool is rested</source>
        <translation>连续超时几次后暂停工具</translation>
    </message>
    <message>
        <source>Minutes of that rest</source>
        <translation>暂停的分钟数</translation>
    </message>
    <message>
        <source>Actions a minute, for each worker</source>
        <translation>每位员工每分钟的操作次数</translation>
    </message>
    <message>
        <source>Seconds to approve an action</source>
        <translation>等待批准的时限（秒）</translation>
    </message>
    <message>
        <source>Seconds for a calculation</source>
        <translation>每次计算的时限（秒）</translation>
    </message>
    <message>
        <source>Megabytes for a calculation</source>
        <translation>每次计算的内存上限（MB）</translation>
    </message>
    <message>
        <source>Characters in a calculation</source>
        <translation>计算程序的最大字数</translation>
    </message>
    <message>
        <source>Automatic</source>
        <translation>自动</translation>
    </message>
    <message>
        <source>English</source>
        <translation>English（英文）</translation>
    </message>
    <message>
        <source>Chinese</source>
        <translation>中文</translation>
    </message>
    <message>
        <source>As the system</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>After a spoken question</source>
        <translation>语音提问时</translation>
    </message>
    <message>
        <source>Always</source>
        <translation>总是</translation>
    </message>
    <message>
        <source>Never</source>
        <translation>从不</translation>
    </message>
    <message>
        <source>Monday</source>
        <translation>星期一</translation>
    </message>
    <message>
        <source>Tuesday</source>
        <translation>星期二</translation>
    </message>
    <message>
        <source>Wednesday</source>
        <translation>星期三</translation>
    </message>
    <message>
        <source>Thursday</source>
        <translation>星期四</translation>
    </message>
    <message>
        <source>Friday</source>
        <translation>星期五</translation>
    </message>
    <message>
        <source>Saturday</source>
        <translation>星期六</translation>
    </message>
    <message>
        <source>Sunday</source>
        <translation>星期日</translation>
    </message>
    <message>
        <source>New PIN</source>
        <translation>新密码</translation>
    </message>
    <message>
        <source>A PIN needs at least 4 characters.</source>
        <translation>密码至少要有 4 位。</translation>
    </message>
    <message>
        <source>Until there is one, anyone here can open these screens and the supervisors&apos; folders.</source>
        <translation>未设密码时，任何人都能打开管理页面和仅限主管的文件夹。</translation>
    </message>
    <message>
        <source>Administrator&apos;s PIN</source>
        <translation>管理员密码</translation>
    </message>
    <message>
        <source>Remove the PIN</source>
        <translation>取消密码</translation>
    </message>
    <message>
        <source>A change takes effect at once.</source>
        <translation>修改后立即生效。</translation>
    </message>
    <message>
        <source>Press the key or the switch</source>
        <translation>请按下按键或踩下开关</translation>
    </message>
    <message>
        <source>Value</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>Use the default</source>
        <translation>恢复默认</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Starts</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>Ends</source>
        <translation>结束</translation>
    </message>
    <message>
        <source>Name each shift as the tables do, and write times as 08:00.</source>
        <translation>班次名称请与表格中一致，时间写成 08:00 的格式。</translation>
    </message>
    <message>
        <source>The word that workers use</source>
        <translation>员工的叫法</translation>
    </message>
    <message>
        <source>What it means, in the files&apos; own words</source>
        <translation>它的含义（用文件里的叫法）</translation>
    </message>
    <message>
        <source>Teach a word</source>
        <translation>添加词语</translation>
    </message>
    <message>
        <source>The metric&apos;s name</source>
        <translation>指标名称</translation>
    </message>
    <message>
        <source>Formula</source>
        <translation>公式</translation>
    </message>
    <message>
        <source>[Scrap] / [Output]</source>
        <translation>[废品数] / [产量]</translation>
    </message>
    <message>
        <source>Show it as a percentage</source>
        <translation>以百分比显示</translation>
    </message>
    <message>
        <source>Define a metric</source>
        <translation>定义指标</translation>
    </message>
    <message>
        <source>Fill in both boxes.</source>
        <translation>两栏都需要填写。</translation>
    </message>
    <message>
        <source>Forget</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>This plant&apos;s own words, and its own ways of working out a figure.</source>
        <translation>本厂特有的叫法，以及各项指标的算法。</translation>
    </message>
    <message>
        <source>Nothing has been taught yet.</source>
        <translation>还没有添加词语或指标。</translation>
    </message>
    <message>
        <source>Metric</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Word</source>
        <translation>词语</translation>
    </message>
    <message>
        <source>Meaning</source>
        <translation>含义</translation>
    </message>
    <message>
        <source>Questions that got no answer, and answers that a worker marked as wrong.</source>
        <translation>未能回答的问题，以及被员工标为有误的答案。</translation>
    </message>
    <message>
        <source>No question is waiting.</source>
        <translation>没有待处理的问题。</translation>
    </message>
    <message>
        <source>Marked wrong</source>
        <translation>被标为有误</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Times</source>
        <translation>次数</translation>
    </message>
    <message>
        <source>Answer</source>
        <translation>答案</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>忽略</translation>
    </message>
    <message>
        <source>Ask it now</source>
        <translation>现在提问</translation>
    </message>
    <message>
        <source>What Linehand may do. A tool that changes anything always asks first.</source>
        <translation>Linehand 可以做的事。会改动内容的工具都会先征得同意。</translation>
    </message>
    <message>
        <source>Waiting for approval</source>
        <translation>等待批准</translation>
    </message>
    <message>
        <source>Only reads</source>
        <translation>只读</translation>
    </message>
    <message>
        <source>Writes on this PC</source>
        <translation>会写入本机</translation>
    </message>
    <message>
        <source>Reads from another system</source>
        <translation>读取其他系统</translation>
    </message>
    <message>
        <source>Changes another system</source>
        <translation>会改动其他系统</translation>
    </message>
    <message>
        <source>Plug-in</source>
        <translation>插件</translation>
    </message>
    <message>
        <source>Resting after several time-outs</source>
        <translation>多次超时，已暂停</translation>
    </message>
    <message>
        <source>A plug-in is a program that runs on this PC. Turn it on only if you trust its source.</source>
        <translation>插件是在本机运行的程序，请只启用来源可信的插件。</translation>
    </message>
    <message>
        <source>Turn on</source>
        <translation>启用</translation>
    </message>
    <message>
        <source>The rest of this procedure</source>
        <translation>其余步骤</translation>
    </message>
    <message>
        <source>The scan that this was read from</source>
        <translation>原始扫描件</translation>
    </message>
    <message>
        <source>In the assistant&apos;s own words</source>
        <translation>助手的解释（非原文）</translation>
    </message>
    <message>
        <source>Remember this meaning of “{word}”</source>
        <translation>记住“{word}”的这个含义</translation>
    </message>
    <message>
        <source>Change this</source>
        <translation>修改此项</translation>
    </message>
    <message>
        <source>Change “{part}” to</source>
        <translation>把“{part}”改为</translation>
    </message>
    <message>
        <source>Something else…</source>
        <translation>其他…</translation>
    </message>
    <message>
        <source>Chart</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Open the whole table</source>
        <translation>查看完整表格</translation>
    </message>
    <message>
        <source>Asked by {name}</source>
        <translation>申请人：{name}</translation>
    </message>
    <message>
        <source>Only an administrator can approve this.</source>
        <translation>此操作只有管理员才能批准。</translation>
    </message>
    <message>
        <source>Nothing is done until you approve.</source>
        <translation>批准之前不会执行。</translation>
    </message>
    <message>
        <source>Refuse</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Approve</source>
        <translation>批准</translation>
    </message>
    <message>
        <source>Nothing is done until you approve. With no reply, it is refused in {seconds} s.</source>
        <translation>批准之前不会执行。{seconds} 秒内未回复即视为拒绝。</translation>
    </message>
    <message>
        <source>Change the question</source>
        <translation>修改问题</translation>
    </message>
    <message>
        <source>Or did you say</source>
        <translation>或者你说的是</translation>
    </message>
    <message>
        <source>Working it out…</source>
        <translation>正在思考…</translation>
    </message>
    <message>
        <source>Looking in the plant&apos;s files…</source>
        <translation>正在查阅本厂文件…</translation>
    </message>
    <message>
        <source>Making out what you said…</source>
        <translation>正在识别语音…</translation>
    </message>
    <message>
        <source>How I got this</source>
        <translation>怎么得出的</translation>
    </message>
    <message>
        <source>Ask again</source>
        <translation>再问一次</translation>
    </message>
    <message>
        <source>Read aloud</source>
        <translation>朗读</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>This is wrong</source>
        <translation>答案有误</translation>
    </message>
    <message>
        <source>Copied.</source>
        <translation>已复制。</translation>
    </message>
    <message>
        <source>Excel workbook</source>
        <translation>Excel 工作簿</translation>
    </message>
    <message>
        <source>PDF document</source>
        <translation>PDF 文档</translation>
    </message>
    <message>
        <source>Pinned</source>
        <translation>已固定</translation>
    </message>
    <message>
        <source>Pin</source>
        <translation>固定到首页</translation>
    </message>
    <message>
        <source>Reported</source>
        <translation>已反馈</translation>
    </message>
    <message>
        <source>The chat model chose these steps.</source>
        <translation>这些步骤由对话模型选择。</translation>
    </message>
    <message>
        <source>No chat model was needed.</source>
        <translation>未使用对话模型。</translation>
    </message>
    <message>
        <source>Talk</source>
        <translation>按住说话</translation>
    </message>
    <message>
        <source>Hold while you speak, or tap once.</source>
        <translation>按住说话，或点一下再说。</translation>
    </message>
    <message>
        <source>Your question</source>
        <translation>你的问题</translation>
    </message>
    <message>
        <source>Or type a question</source>
        <translation>也可以在这里输入问题</translation>
    </message>
    <message>
        <source>Microphone level</source>
        <translation>麦克风音量</translation>
    </message>
    <message>
        <source>Ask your question now.</source>
        <translation>请说出你的问题。</translation>
    </message>
    <message>
        <source>Ask</source>
        <translation>提问</translation>
    </message>
    <message>
        <source>Stop</source>
        <translation>停止</translation>
    </message>
    <message>
        <source>Listening</source>
        <translation>正在听</translation>
    </message>
    <message>
        <source>Earlier answers</source>
        <translation>更早的答案</translation>
    </message>
    <message>
        <source>A new conversation starts here.</source>
        <translation>以下是新的对话。</translation>
    </message>
    <message>
        <source>It answers questions from your plant&apos;s spreadsheets and manuals. Nothing leaves this PC.</source>
        <translation>根据本厂的表格和手册回答问题，数据不会离开这台电脑。</translation>
    </message>
    <message>
        <source>Choose your plant&apos;s folder</source>
        <translation>选择本厂的文件夹</translation>
    </message>
    <message>
        <source>Try the sample plant</source>
        <translation>试用示例工厂</translation>
    </message>
    <message>
        <source>An invented bicycle factory, kept apart from your own files.</source>
        <translation>一家虚构的自行车厂，与你的文件完全分开。</translation>
    </message>
    <message>
        <source>Welcome to Linehand</source>
        <translation>欢迎使用 Linehand</translation>
    </message>
    <message>
        <source>History</source>
        <translation>历史记录</translation>
    </message>
    <message>
        <source>Search the history</source>
        <translation>搜索历史记录</translation>
    </message>
    <message>
        <source>Search questions and answers</source>
        <translation>搜索问题和答案</translation>
    </message>
    <message>
        <source>Your answers will be kept here.</source>
        <translation>得到的答案会保存在这里。</translation>
    </message>
    <message>
        <source>Newer</source>
        <translation>上一页</translation>
    </message>
    <message>
        <source>Older</source>
        <translation>下一页</translation>
    </message>
    <message>
        <source>An earlier answer</source>
        <translation>以前的答案</translation>
    </message>
    <message>
        <source>What do you need to know?</source>
        <translation>你想查什么？</translation>
    </message>
    <message>
        <source>Hold Talk or {key} and speak, or type below. Answers come from this plant&apos;s own files.</source>
        <translation>按住左下角的按钮或 {key} 键说话，也可以打字。答案都来自本厂的文件。</translation>
    </message>
    <message>
        <source>Pinned questions</source>
        <translation>固定的问题</translation>
    </message>
    <message>
        <source>Try asking</source>
        <translation>可以这样问</translation>
    </message>
    <message>
        <source>Unpin</source>
        <translation>移出首页</translation>
    </message>
    <message>
        <source>Start over</source>
        <translation>重新开始</translation>
    </message>
    <message>
        <source>Sign in</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>Your name or badge</source>
        <translation>姓名或工牌号</translation>
    </message>
    <message>
        <source>Scan your badge, or type your name</source>
        <translation>请刷工牌，或输入姓名</translation>
    </message>
    <message>
        <source>Your questions and pins are then kept apart from everyone else&apos;s.</source>
        <translation>登录后，你的提问和固定的问题与其他人分开保存。</translation>
    </message>
    <message>
        <source>Ask without signing in</source>
        <translation>不登录，直接提问</translation>
    </message>
    <message>
        <source>中文</source>
        <translation>English</translation>
    </message>
    <message>
        <source>Your history is erased.</source>
        <translation>你的历史记录已清除。</translation>
    </message>
    <message>
        <source>Erase my history</source>
        <translation>清除我的历史记录</translation>
    </message>
    <message>
        <source>This cannot be undone.</source>
        <translation>此操作无法撤销。</translation>
    </message>
    <message>
        <source>Erase</source>
        <translation>清除</translation>
    </message>
    <message>
        <source>Remember what I usually ask</source>
        <translation>记住我常问的内容</translation>
    </message>
    <message>
        <source>Show tables before charts</source>
        <translation>先显示表格，再看图表</translation>
    </message>
    <message>
        <source>Sign out</source>
        <translation>退出登录</translation>
    </message>
    <message>
        <source>page {page}</source>
        <translation>第 {page} 页</translation>
    </message>
    <message>
        <source>The first {shown} of {total} rows</source>
        <translation>共 {total} 行，显示前 {shown} 行</translation>
    </message>
    <message>
        <source>Rows: {count}</source>
        <translation>共 {count} 行</translation>
    </message>
    <message>
        <source>Open the source</source>
        <translation>打开来源</translation>
    </message>
    <message>
        <source>This kind of file has no pages to show. It is kept here:</source>
        <translation>这类文件无法按页预览。文件位置：</translation>
    </message>
    <message>
        <source>Opening…</source>
        <translation>正在打开…</translation>
    </message>
    <message>
        <source>Previous page</source>
        <translation>上一页</translation>
    </message>
    <message>
        <source>Next page</source>
        <translation>下一页</translation>
    </message>
    <message>
        <source>Smaller</source>
        <translation>缩小</translation>
    </message>
    <message>
        <source>Larger</source>
        <translation>放大</translation>
    </message>
    <message>
        <source>Page {page} of {pages}</source>
        <translation>第 {page} 页，共 {pages} 页</translation>
    </message>
    <message>
        <source>The microphone was unplugged. Plug it in and ask again.</source>
        <translation>麦克风已断开，请插好后再问一次。</translation>
    </message>
    <message>
        <source>No microphone was found. Plug one in, or type your question.</source>
        <translation>没有找到麦克风。请插入麦克风，或输入问题。</translation>
    </message>
    <message>
        <source>Use my own files</source>
        <translation>使用本厂文件</translation>
    </message>
    <message>
        <source>Sample plant: these figures and manuals are invented.</source>
        <translation>示例工厂：数据和手册均为虚构。</translation>
    </message>
    <message>
        <source>Unlocked: answers include the supervisors&apos; folders.</source>
        <translation>已解锁：答案会用到仅限主管的文件夹。</translation>
    </message>
    <message>
        <source>Lock</source>
        <translation>锁定</translation>
    </message>
    <message>
        <source>Something needs attention.</source>
        <translation>有事项需要留意。</translation>
    </message>
    <message>
        <source>Try again</source>
        <translation>重试</translation>
    </message>
    <message>
        <source>OK</source>
        <translation>确定</translation>
    </message>
    <message>
        <source>PIN</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Back</source>
        <translation>返回</translation>
    </message>
    <message>
        <source>Space sorts by the current column.</source>
        <translation>按空格键可按当前列排序。</translation>
    </message>
    <message>
        <source>No reply</source>
        <translation>无人回应</translation>
    </message>
    <message>
        <source>revision {name}</source>
        <translation>版本 {name}</translation>
    </message>
    <message>
        <source>It looks personal.</source>
        <translation>此列疑似个人信息。</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>Timed out</source>
        <translation>已超时</translation>
    </message>
    <message>
        <source>In the background</source>
        <translation>后台运行</translation>
    </message>
    <message>
        <source>Resting</source>
        <translation>已暂停</translation>
    </message>
    <message>
        <source>Unconfirmed</source>
        <translation>结果未确认</translation>
    </message>
    <message>
        <source>Connect a database</source>
        <translation>连接数据库</translation>
    </message>
    <message>
        <source>Linehand reaches only what is listed here. Other kinds are added with “linehand connect”.</source>
        <translation>Linehand 只访问这里列出的系统。其他类型的连接请用“linehand connect”命令添加。</translation>
    </message>
    <message>
        <source>Connections</source>
        <translation>外部系统</translation>
    </message>
    <message>
        <source>Nothing is connected.</source>
        <translation>没有连接任何系统。</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>What it offers</source>
        <translation>可用内容</translation>
    </message>
    <message>
        <source>Disconnect</source>
        <translation>断开</translation>
    </message>
    <message>
        <source>Read it afresh</source>
        <translation>重新读取</translation>
    </message>
    <message>
        <source>Answers stop using it, and its password is forgotten.</source>
        <translation>回答时将不再使用它，保存的密码也会删除。</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>数据库密码</translation>
    </message>
    <message>
        <source>Tables, with commas between. * matches anything</source>
        <translation>表名（用逗号分隔，* 表示任意字符）</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>The engine is of another version. Close Linehand and open it again.</source>
        <translation>引擎的版本不一致，请关闭 Linehand 后重新打开。</translation>
    </message>
    <message>
        <source>What</source>
        <translation>内容</translation>
    </message>
    <message>
        <source>Technical details</source>
        <translation>技术细节</translation>
    </message>
    <message>
        <source>Unlock</source>
        <translation>解锁</translation>
    </message>
    <message>
        <source>Change the PIN</source>
        <translation>修改密码</translation>
    </message>
    <message>
        <source>Change a setting</source>
        <translation>修改设置</translation>
    </message>
    <message>
        <source>Change who sees a folder</source>
        <translation>修改文件夹的可见范围</translation>
    </message>
    <message>
        <source>Correct a table</source>
        <translation>更正表格</translation>
    </message>
    <message>
        <source>Teach</source>
        <translation>添加词语或指标</translation>
    </message>
    <message>
        <source>Dismiss a question</source>
        <translation>忽略问题</translation>
    </message>
    <message>
        <source>Turn a tool on or off</source>
        <translation>启用或停用工具</translation>
    </message>
    <message>
        <source>Choose a model</source>
        <translation>选用模型</translation>
    </message>
    <message>
        <source>No tables yet.</source>
        <translation>还没有表格。</translation>
    </message>
    <message>
        <source>Add a folder of spreadsheets under Files.</source>
        <translation>请在“文件”中添加存放表格的文件夹。</translation>
    </message>
    <message>
        <source>Linehand answers from the plant&apos;s files alone.</source>
        <translation>Linehand 目前只根据本厂的文件回答。</translation>
    </message>
    <message>
        <source>No files to show.</source>
        <translation>没有可显示的文件。</translation>
    </message>
    <message>
        <source>Add the folder that holds the spreadsheets and manuals.</source>
        <translation>请添加存放表格和手册的文件夹。</translation>
    </message>
    <message>
        <source>Kept at</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>Not set</source>
        <translation>未设置</translation>
    </message>
    <message>
        <source>From which table?</source>
        <translation>选择表格</translation>
    </message>
    <message>
        <source>Choose a column</source>
        <translation>选择列</translation>
    </message>
    <message>
        <source>If workers say “duds” for the column “Rejected”, teach that word here.</source>
        <translation>例如员工把“不良数”叫作“次品”，就可以在这里添加这个叫法。</translation>
    </message>
    <message>
        <source>What Linehand cannot answer will be listed here.</source>
        <translation>Linehand 答不上来的问题会列在这里。</translation>
    </message>
    <message>
        <source>Source</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>See what you can ask</source>
        <translation>看看能问什么</translation>
    </message>
    <message>
        <source>Change the question below, then tap Ask.</source>
        <translation>请在下方修改问题，再点“提问”。</translation>
    </message>
    <message>
        <source>Or drop it here. Linehand only reads your files.</source>
        <translation>也可以直接拖到这里。Linehand 不会改动你的文件。</translation>
    </message>
    <message>
        <source>Try fewer words.</source>
        <translation>少输入几个字试试。</translation>
    </message>
    <message>
        <source>Nothing has been asked yet.</source>
        <translation>还没有提过问题。</translation>
    </message>
    <message>
        <source>This answer is from {date}. The files may have changed since.</source>
        <translation>这是 {date} 的答案，此后文件可能已有变动。</translation>
    </message>
    <message>
        <source>Take this off the home screen?</source>
        <translation>从首页移除这个问题？</translation>
    </message>
    <message>
        <source>It was worked out from these rows. Tap a heading to sort them.</source>
        <translation>答案由以下记录算出。点表头可以排序。</translation>
    </message>
    <message>
        <source>It took {seconds} s.</source>
        <translation>用时 {seconds} 秒。</translation>
    </message>
    <message>
        <source>Linehand had a fault before it finished.</source>
        <translation>Linehand 中途出了故障，没有完成。</translation>
    </message>
    <message>
        <source>Linehand had a fault, and is starting again. Your answers are kept.</source>
        <translation>Linehand 出了故障，正在重新启动。对话不会丢失。</translation>
    </message>
    <message>
        <source>Linehand cannot start. Tell your administrator.</source>
        <translation>Linehand 无法启动，请联系管理员。</translation>
    </message>
    <message>
        <source>Run “linehand doctor” to find the cause. The last message was:</source>
        <translation>请运行“linehand doctor”查找原因。最后一条消息：</translation>
    </message>
    <message>
        <source>Linehand cannot start</source>
        <translation>Linehand 无法启动</translation>
    </message>
    <message>
        <source>Today</source>
        <translation>今天</translation>
    </message>
    <message>
        <source>Yesterday</source>
        <translation>昨天</translation>
    </message>
    <message>
        <source>These files disagree. Which one counts?</source>
        <translation>这些文件的数据不一致，以哪个为准？</translation>
    </message>
    <message>
        <source>More</source>
        <translation>往下看</translation>
    </message>
    <message>
        <source>Thinking</source>
        <translation>思路</translation>
    </message>
    <message>
        <source>Not completed</source>
        <translation>未完成</translation>
    </message>
    <message>
        <source>Day shift</source>
        <translation>白班</translation>
    </message>
    <message>
        <source>Tap the chart to read a figure.</source>
        <translation>点图表可查看具体数值</translation>
    </message>
</context>
</TS>
