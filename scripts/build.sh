# The build behind ./avroflow, which sets $root, $java and $build.
# Each build gets a folder of its own under .build, so a running job never has its jars replaced.

is_built() {
  local built_for
  [[ -f $build/stamp ]] && read -r built_for <"$build/stamp" && [[ $built_for == "$root $java" ]] &&
    [[ -z $(find "$root"/pom.xml "$root"/*/pom.xml "$root"/*/src/main "$root"/scripts -newer "$build/stamp" -print -quit) ]]
}

lock_builds() {
  mkdir -p "$root/.build"
  if command -v flock >/dev/null; then
    exec 9>"$root/.build/lock" && flock 9
  fi
}

# Builds a module, and sets $jars to its jar and those that it needs.
package() {
  # Maven leaves the copies of deleted resources in place.
  rm -rf ./*/target/launcher/classes/META-INF
  mvn --batch-mode --quiet -Dlauncher -Dquick --projects "$1" --also-make package >"$root/.build/maven.log" 2>&1 || {
    cat "$root/.build/maven.log"
    echo "avroflow: the build failed."
    exit 1
  }
  IFS=: read -r -a jars <<<"$(cat "$1/target/launcher/classpath")"
  jars=("$1/target/launcher/avroflow-$1"-*.jar "${jars[@]}")
}

build_once() (
  for program in "$java" mvn; do
    command -v "$program" >/dev/null || {
      echo "avroflow: $program is missing. The first run needs JDK 17 or later and Maven 3.8 or later."
      exit 1
    }
  done
  lock_builds
  is_built && exit 0

  echo "avroflow: building (once, and again when the sources change)..."
  out=$(mktemp -d "$root/.build/build-XXXXXX")
  trap '[[ -f $out/stamp ]] || rm -rf "$out"' EXIT
  chmod 755 "$out"
  echo "$root $java" >"$out/started"
  cd "$root" || exit 1
  package cli

  mkdir "$out/lib" "$out/modules"
  ln -s "$root/scripts/install-module" "$out/modules/install"
  classpath=
  for jar in "${jars[@]}"; do
    cp "$jar" "$out/lib/"
    classpath+=${classpath:+:}$out/lib/${jar##*/}
  done
  echo "$classpath" >"$out/classpath"
  { cat scripts/java-options; echo "\"-Davroflow.modules=$out/modules\" -cp \"$classpath\""; } >"$out/java-options"

  shorten_start || true

  mv "$out/started" "$out/stamp"
  previous=$(readlink "$build" || true)
  ln -sfn "${out##*/}" "$build"
  for old in .build/build-*; do
    [[ ${old##*/} == "${out##*/}" || ${old##*/} == "$previous" ]] || rm -rf "$old"
  done
)

# Makes a class-data archive, and keeps the native libraries unpacked. A JVM that cannot does without.
shorten_start() {
  local scratch=$out/rehearsal jar
  mkdir "$scratch"
  if "$java" "@$out/java-options" "-XX:DumpLoadedClassList=$scratch/classes" "-Djava.io.tmpdir=$scratch" \
    dev.avroflow.cli.Rehearsal examples "$scratch"; then
    # The rehearsal has no server to talk to.
    for jar in "$out"/lib/{avroflow-jdbc,postgresql}-*.jar; do
      "${java%java}jar" tf "$jar" | sed -n '/^META-INF/d; s/\.class$//p' >>"$scratch/classes" || true
    done
    "$java" "@$out/java-options" -Xshare:dump "-XX:SharedClassListFile=$scratch/classes" \
      "-XX:SharedArchiveFile=$out/classes.jsa" && echo "\"-XX:SharedArchiveFile=$out/classes.jsa\"" >>"$out/java-options"
    mv "$scratch/native" "$out/" &&
      printf '"-D%s.lib.path=%s"\n' org.xerial.snappy "$out/native" org.sqlite "$out/native" >>"$out/java-options"
  fi >/dev/null 2>&1
  rm -rf "$scratch"
}
