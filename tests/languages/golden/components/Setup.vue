<script setup lang="ts" generic="T extends Record<string, Tile>">
import { useStore } from '@/store'

const props = defineProps<{ tile: Tile; onClose: () => void }>()
const store = useStore()

function save(tile: Tile) {
  store.save(tile)
}
</script>

<template>
  <Dialog.Panel @confirm="save(props.tile)" />
</template>
