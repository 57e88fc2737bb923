define i32 @f(i32 %lane) {
  %x = uitofp i32 %lane to float
  %nan.or.one = fdiv float %x, %x
  %above = call float @llvm.maxnum.f32(float %nan.or.one, float 0.0)
  %first = call float @llvm.minnum.f32(float %above, float 1.0)
  %below = call float @llvm.minnum.f32(float %nan.or.one, float 1.0)
  %second = call float @llvm.maxnum.f32(float %below, float 0.0)
  %digits = call float @llvm.fma.f32(float %first, float 10.0, float %second)
  %r = call i32 @llvm.fptoui.sat.i32.f32(float %digits)
  ret i32 %r
}
