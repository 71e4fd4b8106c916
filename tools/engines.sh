#!/usr/bin/env bash
# The tests of lazy tables and clusters, on the engines that are too heavy for .ci/run:
#   tools/engines.sh [duckdb] [arrow] [spark] [mirai] [mpi]
# All but MPI come from conda-forge, with an R of their own, through micromamba: about 4 GB, which
# stay in the folder DUASE_ENGINES_HOME. MPI is Debian's, on the system's R, and needs root once.
set -euo pipefail
cd "$(dirname "$0")/.."

home=${DUASE_ENGINES_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/duase-engines}
engines=("$@")
if [ $# = 0 ]; then engines=(duckdb arrow spark mirai mpi); fi

# Built packages for all that tools/test.R would otherwise compile. Spark itself is in pyspark.
# sparklyr 1.9.3 cannot open a table with dbplyr 2.6.
conda_packages=(pyspark=3.5 openjdk=17 r-base r-dbplyr=2.5 r-{arrow,duckdb,mirai,rsqlite,sparklyr}
  r-{base64enc,bh,cli,data.table,dqrng,generics,ggplot2,htmltools,lubridate,matrix,parallelly,ps}
  r-{rcpp,rcppeigen,rlang,rspectra,utf8,withr,zip}
  r-{bit64,callr,future,haven,igraph,mclust,nanoparquet,networkdynamic,readxl}
  r-{testthat,tidygraph,xml2})

test_on_conda() (
  if [ "$(cat "$home/packages" 2>/dev/null)" != "${conda_packages[*]}" ]; then
    action=$([ -d "$home/conda-meta" ] && echo install || echo create)
    micromamba "$action" -q -y -p "$home" --override-channels -c conda-forge "${conda_packages[@]}" ||
      return
    echo "${conda_packages[*]}" >"$home/packages"
  fi
  # Packages that were built for the system's R must stay out of sight.
  unset R_MAKEVARS_USER
  export R_LIBS="$home/lib/R/library" R_LIBS_USER="$home/lib/R/library"
  SPARK_HOME=$(find "$home"/lib/python3*/site-packages -maxdepth 1 -name pyspark | tail -n 1)
  SPARK_HOME=$SPARK_HOME DUASE_ENGINES=$1 micromamba run -p "$home" Rscript tools/test.R "$2"
)

test_on_mpi() (
  # Rmpi loads libmpi.so, which is only in the package for developers.
  packages=(libopenmpi-dev openmpi-bin r-cran-rmpi r-cran-snow)
  if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
    apt-get update -qq &&
      DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${packages[@]}" ||
      return
  fi
  # Two workers beside the session, even on two cores, and all on loopback.
  export OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_plm=isolated
  export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_btl_tcp_if_include=lo OMPI_MCA_btl=self,tcp
  if [ "$(id -u)" = 0 ]; then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
  DUASE_ENGINES=mpi Rscript tools/test.R workers-kinds
)

outcomes=()
for engine in "${engines[@]}"; do
  echo "== $engine"
  case $engine in
    duckdb | arrow | spark) run=(test_on_conda "$engine" lazy-tables) ;;
    mirai) run=(test_on_conda mirai workers-kinds) ;;
    mpi) run=(test_on_mpi) ;;
    *) echo "The engines are duckdb, arrow, spark, mirai and mpi." >&2 && exit 2 ;;
  esac
  if "${run[@]}"; then outcomes+=("$engine: passed"); else outcomes+=("$engine: FAILED"); fi
done
printf '%s\n' "${outcomes[@]}"
[[ ${outcomes[*]} != *FAILED* ]]
