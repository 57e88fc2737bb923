define i32 @f(i32 %lane) {
  %both = or i32 %lane, 65536000
  %r = call i32 @differences(i32 %both)
  ret i32 %r
}

define i32 @differences(i32 %both) noinline {
  %low = and i32 %both, 65535
  %high = lshr i32 %both, 16
  %up = sub i32 %high, %low
  %down = sub i32 %low, %high
  %a = mul i32 %up, 3
  %b = mul i32 %down, 5
  %r = add i32 %a, %b
  ret i32 %r
}
