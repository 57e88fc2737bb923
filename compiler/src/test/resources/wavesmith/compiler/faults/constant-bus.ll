define i32 @f(i32 %lane) {
  %x = call float @scale(float inreg 3.0)
  %n = fptoui float %x to i32
  %r = add i32 %lane, %n
  ret i32 %r
}

define float @scale(float inreg %x) noinline {
  %r = call float @llvm.fma.f32(float %x, float 10.0, float 10.0)
  ret float %r
}
