# Starts the JVM, for ./avroflow in a checkout and for bin/avroflow in a release.

libexec=${BASH_SOURCE[0]%/*}
java=${JAVA_HOME:+$JAVA_HOME/bin/}java

# Java 17 reads file names and arguments in the locale's encoding, which is ASCII where none is set.
[[ ${LC_ALL:-${LC_CTYPE:-${LANG:-}}} == *.* ]] || export LC_ALL=C.UTF-8

# class_path HOME: sets $classpath to the jars in its lib/.
class_path() {
  local jars=("$1"/lib/*.jar) IFS=:
  classpath=${jars[*]}
}

# prepare_start HOME EXAMPLES OUT: rehearses the common commands, and leaves in OUT a class-data archive, the unpacked
# native libraries, and the options that use them. A JVM that cannot make them does without.
prepare_start() {
  local out=$3 scratch=$3/rehearsal
  class_path "$1"
  : >"$out/start-options"
  mkdir "$scratch"
  if "$java" "@$libexec/java-options" -cp "$classpath" "-XX:DumpLoadedClassList=$scratch/classes" \
    "-Djava.io.tmpdir=$scratch" dev.avroflow.cli.Rehearsal "$2" "$scratch"; then
    "$java" "@$libexec/java-options" -cp "$classpath" -Xshare:dump "-XX:SharedClassListFile=$scratch/classes" \
      "-XX:SharedArchiveFile=$out/classes.jsa" && echo "\"-XX:SharedArchiveFile=$out/classes.jsa\"" >>"$out/start-options"
    mv "$scratch/native" "$out/" &&
      printf '"-D%s.lib.path=%s"\n' org.xerial.snappy "$out/native" org.sqlite "$out/native" >>"$out/start-options"
  fi >/dev/null 2>&1 </dev/null || true
  rm -rf "$scratch"
}

columns() {
  local size
  size=$(stty size 2>/dev/null <&"$1") && [[ ${size#* } -gt 0 ]] && echo "${size#* }" || echo 80
}

# launch HOME PREPARED ARGUMENT...: PREPARED is the folder of prepare_start, if there is one.
launch() {
  local options=("@$libexec/java-options" "-Davroflow.modules=$1/modules") given
  [[ ! -f $2/start-options ]] || options+=("@$2/start-options")
  class_path "$1"
  shift 2

  [[ -t 1 ]] && exec 3>&1 && options+=("-Davroflow.stdout.columns=$(columns 3)") && exec 3>&-
  [[ -t 2 ]] && exec 3>&2 && options+=("-Davroflow.stderr.columns=$(columns 3)") && exec 3>&-
  # Batches die young, so a small young generation keeps memory low. Whoever sizes the heap sizes it all.
  [[ ${AVROFLOW_JAVA_OPTS:-}${JAVA_TOOL_OPTIONS:-} == *-Xm* ]] || options+=(-Xms112m -Xmn64m -XX:SurvivorRatio=4)
  read -r -a given <<<"${AVROFLOW_JAVA_OPTS:-}"
  # The class-data archive applies only to a class path that starts with its own.
  exec "$java" "${options[@]}" ${given[@]+"${given[@]}"} -cp "$classpath${AVROFLOW_CLASSPATH:+:$AVROFLOW_CLASSPATH}" \
    dev.avroflow.cli.Main "$@"
}
