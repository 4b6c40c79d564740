# The C library of RHEL 8.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
