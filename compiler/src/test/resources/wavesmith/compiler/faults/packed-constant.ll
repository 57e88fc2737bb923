define i32 @f(i32 %lane) {
  %x = uitofp i32 %lane to half
  %one = insertelement <8 x half> poison, half %x, i32 0
  %all = shufflevector <8 x half> %one, <8 x half> poison, <8 x i32> zeroinitializer
  %sums = fadd <8 x half> %all, <half 0.0, half 1.0, half 2.0, half 3.0, half 4.0, half 5.0, half 6.0, half 7.0>
  %index = and i32 %lane, 7
  %sum = extractelement <8 x half> %sums, i32 %index
  %bits = bitcast half %sum to i16
  %r = zext i16 %bits to i32
  ret i32 %r
}
