@three = addrspace(4) externally_initialized constant i32 3

define i32 @f(i32 %lane) {
  %n = load i32, ptr addrspace(4) @three
  %x = uitofp i32 %n to float
  %twice = fadd float %x, %x
  %r = call i32 @add(i32 %lane, float inreg %twice)
  ret i32 %r
}

define i32 @add(i32 %lane, float inreg %x) noinline {
  %n = fptoui float %x to i32
  %r = add i32 %lane, %n
  ret i32 %r
}
