@echo off
rem Runs the host on the Java runtime beside this script.
setlocal
set "archive="
if exist "%~dp0classes.jsa" set archive="-XX:SharedArchiveFile=%~dp0classes.jsa"
"%~dp0runtime\bin\java.exe" "@%~dp0jvm.args" %archive% -jar "%~dp0plugin-host.jar" %*
