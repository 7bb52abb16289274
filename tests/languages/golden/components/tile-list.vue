<template>
  <!-- <Hidden /> -->
  <ul :class="classesOf(tiles)" @click="refresh">
    <tile-row v-for="tile in tiles" :key="tile.id" @saved="save(tile, true)" />
    <li>It's {{ format(total) }} in all (roughly)</li>
  </ul>
</template>

<script>
import TileRow from './TileRow.vue'
import { format } from '../format'

export default {
  components: { TileRow },
  computed: {
    total() { return this.tiles.length },
  },
  methods: {
    refresh() {
      this.save(null)
    },
    save: async function (tile) {},
  },
}
</script>

<style>
.a { color: rgb(0, 0, 0) }
</style>
