@echo off
rem Runs PatchToll and puts the run file in a shared folder, for "patchtoll fleet".
rem   collect.cmd FOLDER         one run now
rem   collect.cmd FOLDER watch   turn the watch on, which hands in its runs from then on
rem PATCHTOLL_EXE names the program where it is not installed in the usual place.
rem PATCHTOLL_OPTIONS holds further options for "patchtoll run", such as --quick.
rem The exit status is PatchToll's, or 2 if the folder or the program is missing.
setlocal DisableDelayedExpansion

if "%~1"=="" goto usage
set "MODE=%~2"
if "%~2"=="" set "MODE=run"
rem The dot keeps a final backslash from escaping the closing quote.
set "FOLDER=%~1\."
if not exist "%FOLDER%" goto no_folder

if defined PATCHTOLL_EXE goto chosen
set "PATCHTOLL_EXE=%LOCALAPPDATA%\Programs\PatchToll\patchtoll.exe"
if exist "%~dp0patchtoll.exe" set "PATCHTOLL_EXE=%~dp0patchtoll.exe"
:chosen
if not exist "%PATCHTOLL_EXE%" goto no_program

if /i "%MODE%"=="watch" goto watch
if /i not "%MODE%"=="run" goto usage
"%PATCHTOLL_EXE%" run --copy-to "%FOLDER%" --machine "%COMPUTERNAME%" %PATCHTOLL_OPTIONS% <nul
exit /b %ERRORLEVEL%

:watch
"%PATCHTOLL_EXE%" watch on --copy-to "%FOLDER%" --machine "%COMPUTERNAME%"
exit /b %ERRORLEVEL%

:usage
echo Usage: collect.cmd FOLDER [watch] 1>&2
exit /b 2

:no_folder
echo Cannot reach the folder "%~1". 1>&2
exit /b 2

:no_program
echo PatchToll is not at "%PATCHTOLL_EXE%". Install it, or set PATCHTOLL_EXE. 1>&2
exit /b 2
