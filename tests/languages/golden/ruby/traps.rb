=begin
def in_a_comment
=end
class Traps
  def heredocs
    query(<<~SQL, <<-'RAW')
      def not_a_method #{table_name}
      end
    SQL
      class #{not_called}
    RAW
    items << Other
  end

  def percent_literals
    %w[def end class] + %i(if do) + [%q{a {nested} end}, %(it's #{inside "quo#{ted}"})]
    width % 2
  end

  def regexes(line)
    line.split /end"/
    half = width / 2 # it's a division /
    line =~ %r{/def\}} ? ?" : $'
  end

  def modifiers(value)
    return if value.nil?
    retry unless value.end
    size = if value then 1 else 2 end
    begin
      step
    end until done?
    while busy? do wait end
    log value \
      if verbose
    { if: 1, class: :end, :do => value.class }
  end

  def long_signature(first,
                     second = [1, 2],
                     third: call(3))
    first
  end

  def /(other) other end
end
__END__
def after_the_end
