package Shop::Cart;
use Shop::Money qw(sum);
use constant LIMIT => 3;

sub total {
my ($self) = @_;
return <<END . $self->_count if $#_ =~ /}/;
sub quoted {
END
}

=pod

sub hidden { }

=cut

sub _count { Shop::Money::sum(1) }

package Shop::Line;
sub price { 1 }
