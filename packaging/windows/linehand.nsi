; The setup program. The build defines VERSION, PAYLOAD, LIBRARIES, KILOBYTES, ICON and OUTPUT.
; Switches: /S  /AllUsers  /CurrentUser  /Kiosk  /D=folder (last).  Uninstaller: /S  /Purge.
; Exit status: 0 done, 2 not installed, 3 Linehand is running, 4 installed but the models were refused.

Unicode true
Target amd64-unicode
ManifestDPIAware true
SetCompressor zlib
Name "Linehand"
OutFile "${OUTPUT}"
BrandingText "Linehand ${VERSION}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 "ProductName" "Linehand"
VIAddVersionKey /LANG=0 "FileDescription" "Linehand setup"
VIAddVersionKey /LANG=0 "FileVersion" "${VERSION}"
VIAddVersionKey /LANG=0 "LegalCopyright" "AGPL-3.0"

!define REGISTERED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Linehand"
!define PYTHON "$INSTDIR\python\python.exe"

!define MULTIUSER_EXECUTIONLEVEL Highest
!define MULTIUSER_MUI
!define MULTIUSER_USE_PROGRAMFILES64
!define MULTIUSER_INSTALLMODE_COMMANDLINE
!define MULTIUSER_INSTALLMODE_INSTDIR "Linehand"
!define MULTIUSER_INSTALLMODE_INSTDIR_REGISTRY_KEY "${REGISTERED}"
!define MULTIUSER_INSTALLMODE_INSTDIR_REGISTRY_VALUENAME "InstallLocation"
!define MULTIUSER_INSTALLMODE_DEFAULT_REGISTRY_KEY "${REGISTERED}"
!define MULTIUSER_INSTALLMODE_DEFAULT_REGISTRY_VALUENAME "InstallLocation"
!include MultiUser.nsh
!include MUI2.nsh
!include FileFunc.nsh
!include Sections.nsh
!include WinVer.nsh

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_COMPONENTSPAGE_NODESC
!insertmacro MUI_PAGE_WELCOME
!insertmacro MULTIUSER_PAGE_INSTALLMODE
!insertmacro MUI_PAGE_COMPONENTS
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_COMPONENTS
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese
!include wording.nsh

!macro Fail STATUS TEXT
    MessageBox MB_ICONSTOP "${TEXT}" /SD IDOK
    SetErrorLevel ${STATUS}
    Abort
!macroend

; A test for ${If}: whether a switch is on the command line.
!macro _Given _a SWITCH _t _f
    !insertmacro _LOGICLIB_TEMP
    ${GetParameters} $_LOGICLIB_TEMP
    ClearErrors
    ${GetOptions} $_LOGICLIB_TEMP "${SWITCH}" $R0
    IfErrors `${_f}` `${_t}`
!macroend

; A running program's file cannot be opened for writing.
!macro RefuseIfRunning
    ${If} ${FileExists} "${PYTHON}"
        ClearErrors
        FileOpen $0 "${PYTHON}" a
        ${If} ${Errors}
            !insertmacro Fail 3 "$(Running)"
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

Section "Linehand"
    SectionIn RO
    AddSize ${KILOBYTES}
    ; Upgrading and uninstalling remove whole folders, so the folder must hold nothing of anyone else's.
    ${DirState} "$INSTDIR" $0
    ${If} $0 = 1
    ${AndIfNot} ${FileExists} "$INSTDIR\linehand-folder.txt"
        !insertmacro Fail 2 "$(FolderInUse)"
    ${EndIf}
    !insertmacro RefuseIfRunning
    SetOutPath "$INSTDIR"
    ClearErrors
    FileOpen $0 "$INSTDIR\linehand-folder.txt" w
    ${If} ${Errors}
        !insertmacro Fail 2 "$(Unwritable)"
    ${EndIf}
    FileWrite $0 "Linehand's setup program manages this folder.$\r$\n"
    FileClose $0
    WriteUninstaller "$INSTDIR\uninstall.exe"

    RMDir /r "$INSTDIR\python"
    File /r "${PAYLOAD}/*"
    SetCompress off
    File /oname=libraries.tar.xz "${LIBRARIES}"
    SetCompress auto
    DetailPrint "$(Unpacking)"
    nsExec::ExecToLog '"${PYTHON}" -I -m tarfile -e "$INSTDIR\libraries.tar.xz" "$INSTDIR\python\Lib\site-packages"'
    Pop $0
    Delete "$INSTDIR\libraries.tar.xz"
    ${If} $0 != 0
        !insertmacro Fail 2 "$(NotUnpacked)"
    ${EndIf}

    CreateDirectory "$SMPROGRAMS\Linehand"
    CreateShortcut "$SMPROGRAMS\Linehand\Linehand.lnk" "$INSTDIR\linehandw.exe"
    CreateShortcut "$SMPROGRAMS\Linehand\$(CheckUp).lnk" "$SYSDIR\cmd.exe" '/k ""$INSTDIR\linehand.exe" doctor"' "$INSTDIR\linehand.exe"
    Delete "$SMSTARTUP\Linehand.lnk"
    WriteRegStr SHCTX "${REGISTERED}" DisplayName "Linehand"
    WriteRegStr SHCTX "${REGISTERED}" DisplayVersion "${VERSION}"
    WriteRegStr SHCTX "${REGISTERED}" DisplayIcon "$INSTDIR\linehand.exe"
    WriteRegStr SHCTX "${REGISTERED}" InstallLocation "$INSTDIR"
    WriteRegStr SHCTX "${REGISTERED}" UninstallString '"$INSTDIR\uninstall.exe" /$MultiUser.InstallMode'
    WriteRegStr SHCTX "${REGISTERED}" QuietUninstallString '"$INSTDIR\uninstall.exe" /$MultiUser.InstallMode /S'
    WriteRegDWORD SHCTX "${REGISTERED}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD SHCTX "${REGISTERED}" NoModify 1
    WriteRegDWORD SHCTX "${REGISTERED}" NoRepair 1
    ${If} ${FileExists} "$EXEDIR\preset.toml"
        CopyFiles /SILENT "$EXEDIR\preset.toml" "$INSTDIR\preset.toml"
    ${EndIf}
SectionEnd

Section /o "$(Kiosk)" KioskSection
    CreateShortcut "$SMSTARTUP\Linehand.lnk" "$INSTDIR\linehandw.exe" "--kiosk"
SectionEnd

Section "-Models"
    ${If} ${FileExists} "$EXEDIR\linehand-models\*.*"
        DetailPrint "$(Importing)"
        System::Call 'kernel32::SetEnvironmentVariable(t "LINEHAND_MODELS", t "$INSTDIR\models")'
        nsExec::ExecToLog '"$INSTDIR\linehand.exe" models import "$EXEDIR\linehand-models"'
        Pop $0
        ${If} $0 != 0
            MessageBox MB_ICONEXCLAMATION "$(ModelsRefused)" /SD IDOK
            SetErrorLevel 4
        ${EndIf}
    ${ElseIfNot} ${FileExists} "$INSTDIR\models\*.*"
        MessageBox MB_ICONINFORMATION "$(NoModels)" /SD IDOK
    ${EndIf}
SectionEnd

Function .onInit
    ${IfNot} ${AtLeastWin10}
        !insertmacro Fail 2 "$(OldWindows)"
    ${EndIf}
    StrCpy $9 $INSTDIR  ; from /D=, which the next line would forget
    !insertmacro MULTIUSER_INIT
    ${If} $9 != ""
        StrCpy $INSTDIR $9
    ${EndIf}
    ${If} "" Given "/Kiosk"
    ${OrIf} ${FileExists} "$SMSTARTUP\Linehand.lnk"
        !insertmacro SelectSection ${KioskSection}
    ${EndIf}
FunctionEnd

Section "un.Linehand"
    SectionIn RO
    ${IfNot} ${FileExists} "$INSTDIR\linehand-folder.txt"
        !insertmacro Fail 2 "$(FolderInUse)"
    ${EndIf}
    !insertmacro RefuseIfRunning
    RMDir /r "$INSTDIR\python"
    Delete "$INSTDIR\linehand*.exe"
    Delete "$INSTDIR\LICENSE.txt"
    Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
    Delete "$INSTDIR\uninstall.exe"
    Delete "$SMPROGRAMS\Linehand\*.lnk"
    RMDir "$SMPROGRAMS\Linehand"
    Delete "$SMSTARTUP\Linehand.lnk"
    DeleteRegKey SHCTX "${REGISTERED}"
SectionEnd

Section /o "un.$(Purge)" PurgeSection
    RMDir /r "$INSTDIR\models"
    Delete "$INSTDIR\preset.toml"
    Delete "$INSTDIR\linehand-folder.txt"
    RMDir "$INSTDIR"
    SetShellVarContext current
    RMDir /r "$LOCALAPPDATA\linehand"
SectionEnd

Function un.onInit
    StrCpy $9 $INSTDIR
    !insertmacro MULTIUSER_UNINIT
    StrCpy $INSTDIR $9
    ${If} "" Given "/Purge"
        !insertmacro SelectSection ${PurgeSection}
    ${EndIf}
FunctionEnd
