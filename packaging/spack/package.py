# SPDX-License-Identifier: BSD-3-Clause
# A Spack recipe for evfit. UNTESTED: it has never been run under Spack.

from spack.package import *

PAPI_SHA256 = {
    "7.0": "799dcc317a47da96beaeed445812ecb6ae49df7c0504a4569797c1f7d74c4fd2",
    "7.2": "a9bff89ccf39915d729e08ae0a0c6a71ce0ebbe98411e9a2eb3c83c8db0af39c",
}


class Evfit(AutotoolsPackage):
    """PAPI with a CPU component that fits each perf event to the kernel, CPU and privileges."""

    # Put the output of `make dist` in a mirror, or use `spack dev-build` in a checkout.
    url = "file:///evfit-0.1.0.tar.gz"
    manual_download = True

    license("BSD-3-Clause")

    version("0.1.0")

    variant("papi", default="7.2", values=tuple(PAPI_SHA256), description="PAPI's minor version")
    variant("libdw", default=True, description="Source lines in memory reports")

    for minor, sha256 in PAPI_SHA256.items():
        resource(
            name=f"papi-{minor}",
            url=f"https://icl.utk.edu/projects/papi/downloads/papi-{minor}.0.tar.gz",
            sha256=sha256,
            placement="papi-source",
            when=f"papi={minor}",
        )

    for tool in ("c", "autoconf", "automake", "libtool", "m4", "gmake", "binutils", "perl"):
        depends_on(tool, type="build")
    depends_on("elfutils", when="+libdw")

    requires("platform=linux")

    def configure_args(self):
        source = join_path(self.stage.source_path, "papi-source")
        return [f"--with-papi={source}", *self.with_or_without("libdw")]

    def setup_run_environment(self, env):
        papi = join_path(self.prefix.lib, "evfit", f"papi-{self.spec.variants['papi'].value}")
        env.set("PAPI_DIR", papi)
        env.prepend_path("PATH", join_path(papi, "bin"))
        env.prepend_path("LD_LIBRARY_PATH", join_path(papi, "lib"))
