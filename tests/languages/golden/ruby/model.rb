require "json"
require_relative "../support/clock"
require File.expand_path("../helper", __FILE__)
require "#{__dir__}/palette"

module Mosaic
  # A class that is documented: class Nothing
  class Tile < Shapes::Base
    include Comparable, Glazed
    extend ::Forwardable

    SIZES = {
      small: 1,
      large: 2
    }.freeze
    DEFAULT = Glaze.new
    Point = Struct.new(:x, :y) do
      def length = Math.hypot(x, y)
    end

    attr_reader :glaze, :owner
    belongs_to :wall
    belongs_to :subject, polymorphic: true
    has_many :cracks, dependent: :destroy
    has_many :neighbours,
             class_name: "Mosaic::Tile"
    scope :visible, -> { where(hidden: false) }
    before_save :polish, if: :dusty?

    class << self
      def build(size, colour = :red, *rest)
        new(size).save!
      end
    end

    def self.each_size(&block) = SIZES.each(&block)

    def initialize(size, owner: nil)
      super
      @glaze = Glaze.new(size)
      @owner = owner
    end

    def <=>(other)
      size <=> other.size
    end

    def size=(value)
      self.wall.width = value
    end

    def fire
      kiln = Kiln.for(self)
      kiln&.heat 900, fast: true
      total = kiln.load + 1
      total.round
      cracks.each { |crack| crack.fill }
      cracks.map(&:depth)
      @glaze
        .dry(2)
        .shine
      "tile".upcase.strip
      send(:polish)
    end
    alias bake fire

    private

    def polish; end
  end
end

class Mosaic::Wall
  private def plaster(thickness, **options)
    Mosaic::Tile::SIZES.fetch(thickness)
  end
end

def tile_count
  Mosaic::Tile.visible.count
end
