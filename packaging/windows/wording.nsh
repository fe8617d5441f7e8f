!macro Phrase NAME ENGLISH CHINESE
    LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
    LangString ${NAME} ${LANG_SIMPCHINESE} "${CHINESE}"
!macroend

!insertmacro Phrase Kiosk "Start full screen at sign-in" "登录后自动全屏启动"
!insertmacro Phrase Purge "Also delete models, and my library, history and settings" "同时删除模型以及我的资料库、历史记录和设置"
!insertmacro Phrase CheckUp "Check Linehand" "检查 Linehand"
!insertmacro Phrase Unpacking "Unpacking libraries. This takes a few minutes." "正在解压程序库，需要几分钟。"
!insertmacro Phrase Importing "Checking and copying the models." "正在校验并复制模型。"
!insertmacro Phrase Running "Linehand is running, or you may not change its folder. Close it and try again." "Linehand 正在运行，或者您无权修改它的文件夹。请关闭后重试。"
!insertmacro Phrase FolderInUse "$INSTDIR holds files that are not Linehand's. Choose an empty folder." "$INSTDIR 中有不属于 Linehand 的文件，请选择一个空文件夹。"
!insertmacro Phrase Unwritable "You may not write to $INSTDIR. Choose another folder." "无法写入 $INSTDIR，请选择其他文件夹。"
!insertmacro Phrase NotUnpacked "The libraries could not be unpacked. Check that the disk has 3 GB free, and try again." "程序库解压失败。请确认磁盘至少有 3 GB 空间后重试。"
!insertmacro Phrase ModelsRefused "Linehand is installed, but its models are not: the pack is damaged or the disk is full. Copy the linehand-models folder again and run setup once more." "Linehand 已安装，但模型未能导入：模型包已损坏或磁盘已满。请重新复制 linehand-models 文件夹，再运行一次安装程序。"
!insertmacro Phrase NoModels "No linehand-models folder lies beside this setup program. Put it there and run setup again, or use: linehand models import" "安装程序旁边没有 linehand-models 文件夹。请把它放到旁边后重新运行安装程序，或使用 linehand models import 导入。"
!insertmacro Phrase OldWindows "Linehand needs Windows 10 or later." "Linehand 需要 Windows 10 或更高版本。"
