define i32 @f(i32 %lane) {
  %short = trunc i32 %lane to i16
  %one = insertelement <2 x i16> poison, i16 %short, i32 0
  %both = shufflevector <2 x i16> %one, <2 x i16> poison, <2 x i32> zeroinitializer
  %halves = uitofp <2 x i16> %both to <2 x half>
  %negative = fneg <2 x half> %halves
  %bits = bitcast <2 x half> %negative to <2 x i16>
  %sum = add <2 x i16> %bits, %both
  %r = bitcast <2 x i16> %sum to i32
  ret i32 %r
}
