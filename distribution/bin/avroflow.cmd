@echo off
rem Runs avroflow on the Java in JAVA_HOME, or on the PATH.
rem AVROFLOW_JAVA_OPTS adds options for the JVM, such as -Xmx8g.
rem AVROFLOW_CLASSPATH adds jars or folders with your own functions, steps, formats or JDBC drivers.
setlocal DisableDelayedExpansion
set "avroflow_home=%~dp0.."
set "avroflow_java=java"
if defined JAVA_HOME set "avroflow_java=%JAVA_HOME%\bin\java"
set "avroflow_jars=%avroflow_home%\lib\*"
if defined AVROFLOW_CLASSPATH set "avroflow_jars=%avroflow_jars%;%AVROFLOW_CLASSPATH%"
"%avroflow_java%" "@%avroflow_home%\libexec\java-options" "-Davroflow.modules=%avroflow_home%\modules" %AVROFLOW_JAVA_OPTS% -cp "%avroflow_jars%" dev.avroflow.cli.Main %*
exit /b %ERRORLEVEL%
