# SPDX-License-Identifier: BSD-3-Clause
# A Spack recipe for evfit. UNTESTED: it has never been run under Spack.

from spack.package import *

PAPI_SHA256 = {
    "7.0": "799dcc317a47da96beaeed445812ecb6ae49df7c0504a4569797c1f7d74c4fd2",
    "7.1": "5818afb6dba3ece57f51e65897db5062f8e3464e6ed294b654ebf34c3991bc4f",
    "7.2": "a9bff89ccf39915d729e08ae0a0c6a71ce0ebbe98411e9a2eb3c83c8db0af39c",
}

# Beyond the default ones: the package that each needs, and the variable that tells PAPI its place.
COMPONENTS = {
    "appio": None,
    "cuda": ("cuda", "PAPI_CUDA_ROOT"),
    "lmsensors": ("lm-sensors", "PAPI_LMSENSORS_ROOT"),
    "nvml": ("cuda", "PAPI_CUDA_ROOT"),
    "rocm_smi": ("rocm-smi-lib", "PAPI_ROCMSMI_ROOT"),
}


class Evfit(AutotoolsPackage):
    """PAPI with a CPU component that fits each perf event to the kernel, CPU and privileges."""

    # Put the output of `make dist` in a mirror, or use `spack dev-build` in a checkout.
    url = "file:///evfit-0.1.0.tar.gz"
    manual_download = True

    license("BSD-3-Clause")

    version("0.1.0")

    variant(
        "papi",
        default="7.2",
        values=tuple(PAPI_SHA256),
        description="The PAPI to build on. Programs for older versions run too",
    )
    variant("components", values=any_combination_of(*COMPONENTS), description="More components")
    variant("libdw", default=True, description="Source lines in memory reports")
    variant("jansson", default=True, description="Reading run reports")
    variant("zydis", default=True, when="target=x86_64:", description="Time samples on x86-64")

    for minor, sha256 in PAPI_SHA256.items():
        resource(
            name=f"papi-{minor}",
            url=f"https://icl.utk.edu/projects/papi/downloads/papi-{minor}.0.tar.gz",
            sha256=sha256,
            placement="papi-source",
            when=f"papi={minor}",
        )

    for tool in ("c", "autoconf", "automake", "libtool", "m4", "gmake", "binutils", "patch", "perl"):
        depends_on(tool, type="build")
    depends_on("elfutils", when="+libdw")
    depends_on("jansson", when="+jansson")
    # It must be a shared library. If Spack's is static, declare the system's as an external.
    depends_on("zydis@4", when="+zydis")
    for component, needs in COMPONENTS.items():
        if needs:
            depends_on(needs[0], when=f"components={component}")

    requires("platform=linux")

    def chosen_components(self):
        return [name for name in COMPONENTS if self.spec.satisfies(f"components={name}")]

    def name_component_roots(self, env):
        for package, variable in filter(None, map(COMPONENTS.get, self.chosen_components())):
            env.set(variable, self.spec[package].prefix)

    def configure_args(self):
        return [
            f"--with-papi={join_path(self.stage.source_path, 'papi-source')}",
            f"--with-papi-components={','.join(self.chosen_components())}",
            "--with-zydis" if self.spec.satisfies("+zydis") else "--without-zydis",
            *self.with_or_without("libdw"),
            *self.with_or_without("jansson"),
        ]

    def setup_build_environment(self, env):
        self.name_component_roots(env)

    def setup_run_environment(self, env):
        private = join_path(self.prefix.lib, "evfit")
        papi = join_path(private, f"papi-{self.spec.variants['papi'].value}")
        self.name_component_roots(env)
        env.set("PAPI_DIR", papi)
        env.prepend_path("PATH", join_path(papi, "bin"))
        env.prepend_path("CMAKE_PREFIX_PATH", join_path(private, "view"))
        env.prepend_path("LD_LIBRARY_PATH", join_path(private, "view", "run"))
