# Starting engines takes _Fork() and closefrom(). For older systems there is scripts/portable.
c_stdlib: [sysroot]
c_stdlib_version: ["2.34"]
