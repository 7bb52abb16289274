#import "Cart.h"

static int twice(int n) { return 2 * n; }

@interface Cart ()
@property (nonatomic, copy) NSString *note;
@end

@implementation Cart

- (int)totalWithRate:(int)rate
               round:(BOOL)round
{
    return twice([self count]) + [Money sum:rate];
}

+ (void)reset { }

@end
