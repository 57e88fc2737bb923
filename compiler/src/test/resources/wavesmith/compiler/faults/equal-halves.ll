define i32 @f(i32 %lane) {
  %low = and i32 %lane, 1
  %shifted = lshr i32 %lane, 1
  %high = and i32 %shifted, 1
  %first = insertelement <2 x i32> poison, i32 %low, i32 0
  %pair = insertelement <2 x i32> %first, i32 %high, i32 1
  %wide = bitcast <2 x i32> %pair to i64
  %r = call i32 @matches(i64 %wide)
  ret i32 %r
}

define i32 @matches(i64 %wide) noinline {
  %is = icmp eq i64 %wide, u0x0000000100000001
  %r = zext i1 %is to i32
  ret i32 %r
}
