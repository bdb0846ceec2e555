@echo off
rem Runs the host from a checkout, and first builds the jar if it is missing or older than its sources.
rem It runs a copy, since Windows would not let a build replace a jar that is running.
setlocal
set "PLUGIN_HOST_ROOT=%~dp0"
set "PLUGIN_HOST_COPY="
rem By full paths, since a bare name is first looked for in the current directory, which may be anybody's.
for %%p in (java.exe) do set "PLUGIN_HOST_JAVA=%%~$PATH:p"
if defined JAVA_HOME set "PLUGIN_HOST_JAVA=%JAVA_HOME%\bin\java.exe"
if not exist "%PLUGIN_HOST_JAVA%" (
  echo plugin-host: java was not found. Install a JDK, 17 or newer. 1>&2
  exit /b 1
)

pushd "%PLUGIN_HOST_ROOT%"
call :copy 2>nul
if not defined PLUGIN_HOST_COPY call :build
popd
if not defined PLUGIN_HOST_COPY exit /b 1

"%PLUGIN_HOST_JAVA%" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UseG1GC -XX:-UseParallelGC -XX:-UseZGC -XX:-UseShenandoahGC -XX:-UsePerfData -Xms24m -XX:NewSize=4m -XX:Tier3InvocationThreshold=8 -XX:Tier0InvokeNotifyFreqLog=3 -XX:C1MaxInlineSize=10 -Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1 -Djava.lang.invoke.MethodHandle.DONT_INLINE_THRESHOLD=-1 -XX:StringTableSize=4096 -XX:-ShrinkHeapInSteps -Xlog:disable -jar "%PLUGIN_HOST_ROOT%%PLUGIN_HOST_COPY%" %*
exit /b %errorlevel%

:build
echo plugin-host: building host\target\plugin-host.jar 1>&2
rem Standard input and output may be an agent's MCP connection.
call mvn -B -q -DskipTests package 1>&2 <nul
if errorlevel 1 (
  echo plugin-host: the build failed. It needs Maven on the PATH. 1>&2
  exit /b 1
)
call :copy built
exit /b

:copy
for /f "delims=" %%c in ('call "%PLUGIN_HOST_JAVA%" -Xlog:disable -cp host\target\plugin-host.jar dev.pluginhost.cli.Checkout %1 ^<nul') do set "PLUGIN_HOST_COPY=%%c"
exit /b
